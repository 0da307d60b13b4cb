package dev.tarn.contract.watch;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.upkeep.TableSelection;
import java.util.List;
import java.util.UUID;

/**
 * All that one watcher is to poll.
 *
 * @param version changes when a schedule is added, removed or saved
 */
public record WatchList(String version, List<Followed> schedules) {
  /**
   * One schedule.
   *
   * @param version changes when it is saved. All its tables are then polled again
   * @param entries each with the options of its job, where it names none
   * @param upkeep empty for a conversion, as {@code entries} is for upkeep
   * @param knownPairs those that it synced before, so that a source that is gone is noticed. Empty
   *     if the watcher has this version already
   */
  public record Followed(
      UUID id,
      String version,
      List<SyncEntry> entries,
      List<TableSelection> upkeep,
      Scopes scopes,
      List<KnownPair> knownPairs) {}

  /** A conversion's entries, as a watcher needs them. */
  public static List<SyncEntry> entriesOf(ConversionSpec spec) {
    return spec.syncs().stream()
        .map(
            entry ->
                new SyncEntry(
                    entry.catalog(),
                    entry.schema(),
                    entry.morTable(),
                    entry.cowTable(),
                    entry.cowCatalog(),
                    entry.cowSchema(),
                    entry.cowLocation(),
                    spec.options().forEntry(entry).pair(),
                    entry.exclude(),
                    entry.include(),
                    entry.freshness(),
                    entry.ofSchema()))
        .toList();
  }
}
