package dev.tarn.contract.survey;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tarn.contract.conversion.Namespace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks at one table or, without {@code table}, at every table of a schema.
 *
 * @param columns with {@code excludeColumns}, the list that a mirror would get. At most one of them
 *     has names
 */
public record SurveySpec(
    String catalog,
    Namespace schema,
    @Nullable String table,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> columns,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> excludeColumns) {
  /** The job type that carries this spec. */
  public static final String TYPE = "SURVEY";

  public SurveySpec {
    columns = List.copyOf(requireNonNullElse(columns, List.of()));
    excludeColumns = List.copyOf(requireNonNullElse(excludeColumns, List.of()));
  }

  /** For a mirror of all columns. */
  public SurveySpec(String catalog, Namespace schema, @Nullable String table) {
    this(catalog, schema, table, List.of(), List.of());
  }
}
