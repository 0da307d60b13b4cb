package dev.tarn.contract.survey;

import dev.tarn.contract.conversion.Namespace;
import org.jspecify.annotations.Nullable;

/** Looks at one table or, without {@code table}, at every table of a schema. */
public record SurveySpec(String catalog, Namespace schema, @Nullable String table) {
  /** The job type that carries this spec. */
  public static final String TYPE = "SURVEY";
}
