package dev.tarn.contract.conversion;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import org.jspecify.annotations.Nullable;

/**
 * Drops one CoW table and frees its pins.
 *
 * @param source where pins are looked for when the CoW table is already gone, if known
 * @param onlyLeftovers whether the table stays, and only what earlier tables of its name left goes
 * @param known whether the service lists its pair. If not, a drop that finds nothing fails
 */
public record DropSpec(
    TableName cowTable,
    @Nullable TableName source,
    boolean onlyLeftovers,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY)
        boolean known) {
  /** The job type that carries this spec. */
  public static final String TYPE = "DROP";
}
