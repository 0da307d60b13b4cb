package dev.tarn.upkeep;

import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.jobs.JobPayload;
import dev.tarn.security.Hashes;
import java.util.List;
import java.util.Locale;

/**
 * Makes the jobs that change one table in place wait for each other, since each would waste the
 * other's work. They wait for no conversion.
 */
public final class SourceLocks {
  private SourceLocks() {}

  public static JobPayload work(String type, String spec, List<TableSelection> tables) {
    return new JobPayload(
        type,
        spec,
        tables.stream().map(SourceLocks::name).toList(),
        tables.stream()
            .map(one -> name(new TableSelection(one.catalog(), one.schema(), null, List.of())))
            .toList());
  }

  private static String name(TableSelection tables) {
    return "iceberg-source:" + Hashes.sha256(tables.toString().toLowerCase(Locale.ROOT));
  }
}
