package dev.tarn.contract.conversion;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;

/**
 * How the tables of a conversion are synced. {@link ConversionInput} describes the options.
 *
 * @param pair those that stay with each CoW table. The others belong to this run
 * @param newPairMethod for a new pair, if no method is named
 * @param ofSchema whether they come from a whole-schema entry, so that a table may lack a column
 *     that they name
 */
public record SyncOptions(
    PairOptions pair,
    Method newPairMethod,
    boolean compactSource,
    boolean verify,
    boolean dryRun,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY)
        boolean ofSchema) {

  /** For the tables of an entry, whose options win over the job's. */
  public SyncOptions forEntry(SyncEntry entry) {
    return new SyncOptions(
        entry.options().over(pair),
        newPairMethod,
        compactSource,
        verify,
        dryRun,
        entry.ofSchema() || entry.morTable() == null);
  }

  /**
   * With the pair's last options where these name none. No job has checked a remembered list of
   * columns against the schema, so the table must have them all.
   */
  public SyncOptions over(PairOptions last) {
    return new SyncOptions(
        pair.over(last),
        newPairMethod,
        compactSource,
        verify,
        dryRun,
        ofSchema && (pair.choosesColumns() || !last.choosesColumns()));
  }

  /** The method of a pair that has no CoW table yet. */
  public Method methodIfNew() {
    return requireNonNullElse(pair.wantedMethod(), newPairMethod);
  }
}
