package dev.tarn.contract.upkeep;

import dev.tarn.contract.conversion.ConversionSpec.Following;
import dev.tarn.contract.conversion.Deletes;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes tables quick to read, in place. It changes no row.
 *
 * @param rewriteAbove with POSITIONS or VECTORS, the share of lost rows past which a file is
 *     rewritten
 * @param expireAfter the age at which snapshots expire; null to keep them all
 * @param maxBytes the most that the run writes, over all its tables; null for no bound
 * @param following null unless a commit caused the job
 */
public record UpkeepSpec(
    List<TableSelection> tables,
    Deletes deletes,
    double rewriteAbove,
    @Nullable Duration expireAfter,
    @Nullable Long maxBytes,
    boolean dryRun,
    @Nullable Following following) {

  /** The job type that carries this spec. */
  public static final String TYPE = "UPKEEP";

  public static final double DEFAULT_REWRITE_ABOVE = 0.3;

  public UpkeepSpec {
    tables = List.copyOf(tables);
  }

  /** The same job on other tables. */
  public UpkeepSpec narrowedTo(List<TableSelection> others, @Nullable Following how) {
    return new UpkeepSpec(others, deletes, rewriteAbove, expireAfter, maxBytes, dryRun, how);
  }
}
