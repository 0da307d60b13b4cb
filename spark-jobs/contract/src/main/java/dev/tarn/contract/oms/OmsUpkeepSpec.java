package dev.tarn.contract.oms;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Mends what a store has found wrong with its Delta tables.
 *
 * @param tables each a name, database.table or a puid; null for every table
 * @param maxBytes the most that an attempt rewrites, over all its tables; null for no bound
 * @param findings added when an attempt starts, unless the store has gone from the job's engine
 */
public record OmsUpkeepSpec(
    String store,
    @Nullable List<String> tables,
    List<OmsOperation> operations,
    @Nullable Long maxBytes,
    boolean dryRun,
    @Nullable Findings findings) {
  /** The job type that carries this spec. */
  public static final String TYPE = "OMS_UPKEEP";

  /**
   * What the store knows.
   *
   * @param targets the worst first
   * @param unknown those of the named tables that the store does not have
   * @param notRefreshed a warning that the findings are old
   */
  public record Findings(
      StoreLocation location,
      List<Target> targets,
      List<String> unknown,
      @Nullable String notRefreshed) {}

  /**
   * A table as of the last version that the store has.
   *
   * @param name database.table
   * @param committedAt the time of that version, which tells this table from a later one at its
   *     path
   * @param operations those that its findings call for; none for a named table that is well
   * @param retainHours what its last VACUUM asked for, if that was more than the table's own
   * @param catalogManaged whether a catalog manages its commits
   */
  public record Target(
      String puid,
      String path,
      String name,
      long version,
      Instant committedAt,
      List<OmsOperation> operations,
      List<String> zorderColumns,
      @Nullable Long retainHours,
      boolean catalogManaged) {}

  public OmsUpkeepSpec with(Findings found) {
    return new OmsUpkeepSpec(store, tables, operations, maxBytes, dryRun, found);
  }
}
