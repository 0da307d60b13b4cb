package dev.tarn.iceberg.convert.cow;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * What a sync records in the summary of the CoW snapshot that it publishes.
 *
 * @param sourceSnapshotId null if the source had no snapshot
 * @param ledger the files that say what the sync learned of the source's files, from the oldest.
 *     They lie in one folder
 * @param extraBytes the size of the data and delete files that exist only for the CoW table
 * @param key the field ids of the key columns (CDC)
 */
public record SyncMarker(
    String sourceUuid,
    @Nullable Long sourceSnapshotId,
    int sourceLastColumnId,
    Deletes deletes,
    HeldPins pins,
    List<String> ledger,
    long extraBytes,
    String key) {
  private static final String SOURCE_UUID = SourceTables.SOURCE_UUID;
  private static final String SOURCE_SNAPSHOT_ID = "tarn.source-snapshot-id";
  private static final String SOURCE_LAST_COLUMN_ID = "tarn.source-last-column-id";
  private static final String DELETES = "tarn.deletes";

  private static final String LEDGER = "tarn.ledger";
  private static final String EARLIER_LEDGER = "tarn.ledger-base";
  private static final String EXTRA_BYTES = "tarn.extra-bytes";
  private static final String KEY = "tarn.key-field-ids";

  /** The snapshot's marker, or null if somebody else committed it. */
  public static @Nullable SyncMarker of(@Nullable Snapshot snapshot) {
    Map<String, String> summary = snapshot == null ? null : snapshot.summary();
    String uuid = summary == null ? null : summary.get(SOURCE_UUID);
    if (summary == null || uuid == null) {
      return null;
    }
    String snapshotId = summary.get(SOURCE_SNAPSHOT_ID);
    return new SyncMarker(
        uuid,
        snapshotId == null ? null : Long.valueOf(snapshotId),
        Integer.parseInt(summary.getOrDefault(SOURCE_LAST_COLUMN_ID, "0")),
        Deletes.valueOf(summary.getOrDefault(DELETES, Deletes.REWRITE.name())),
        HeldPins.read(summary),
        ledgerIn(summary),
        Long.parseLong(summary.getOrDefault(EXTRA_BYTES, "0")),
        summary.getOrDefault(KEY, ""));
  }

  /** Returns the ledger files of these snapshots that none of the others needs. */
  public static List<String> ledgerFiles(Collection<Snapshot> these, Collection<Snapshot> others) {
    Set<String> files = new LinkedHashSet<>();
    these.forEach(snapshot -> files.addAll(ledgerIn(snapshot.summary())));
    for (Snapshot other : others) {
      if (!files.isEmpty()) {
        ledgerIn(other.summary()).forEach(files::remove);
      }
    }
    return List.copyOf(files);
  }

  private static List<String> ledgerIn(@Nullable Map<String, String> summary) {
    String newest = summary == null ? null : summary.get(LEDGER);
    if (summary == null || newest == null) {
      return List.of();
    }
    List<String> files = new ArrayList<>();
    String earlier = summary.get(EARLIER_LEDGER);
    if (earlier != null) {
      for (String name : earlier.split(",", -1)) {
        files.add(TableFiles.sibling(newest, name));
      }
    }
    files.add(newest);
    return files;
  }

  public Map<String, String> toSummary() {
    Map<String, String> summary = new LinkedHashMap<>();
    summary.put(SOURCE_SNAPSHOT_ID, sourceSnapshotId == null ? "" : sourceSnapshotId.toString());
    summary.put(SOURCE_LAST_COLUMN_ID, String.valueOf(sourceLastColumnId));
    pins.writeTo(summary);
    summary.put(DELETES, deletes == Deletes.REWRITE ? "" : deletes.name());
    if (!ledger.isEmpty()) {
      summary.put(LEDGER, ledger.get(ledger.size() - 1));
      summary.put(
          EARLIER_LEDGER,
          ledger.stream()
              .limit(ledger.size() - 1)
              .map(TableFiles::fileName)
              .collect(Collectors.joining(",")));
    }
    summary.put(EXTRA_BYTES, extraBytes == 0 ? "" : String.valueOf(extraBytes));
    summary.put(KEY, key);
    summary.values().removeIf(String::isEmpty);
    summary.put(SOURCE_UUID, sourceUuid);
    return summary;
  }
}
