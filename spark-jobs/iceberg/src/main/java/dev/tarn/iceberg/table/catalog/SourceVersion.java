package dev.tarn.iceberg.table.catalog;

import dev.tarn.contract.input.Globs;
import dev.tarn.iceberg.table.files.Fingerprint;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** What a sync follows of a source, and since when a CoW table has lacked some of it. */
public final class SourceVersion {
  /** Prefixes of properties that are set and removed as the source's are. None names a location. */
  private static final List<String> FOLLOWED =
      List.of(
          TableProperties.DEFAULT_NAME_MAPPING,
          TableProperties.DEFAULT_FILE_FORMAT,
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
          TableProperties.WRITE_DISTRIBUTION_MODE,
          "write.parquet.",
          "write.orc.",
          "write.avro.",
          "write.metadata.metrics.");

  /** Prefixes of properties that are copied if the source has them, and otherwise left alone. */
  private static final List<String> COPIED = List.of("read.", "engine.hive.", "comment");

  private SourceVersion() {}

  /**
   * A digest of all that a CoW table takes from its source. Other tags, other branches and expiry
   * leave it as it is.
   *
   * @param tags those that the CoW table takes, sorted, with their snapshots' ids
   */
  public static String of(LoadedTable source, Map<String, Long> tags) {
    TableMetadata table = source.metadata();
    return Fingerprint.of(
        String.join(
            "\n",
            source.uuid(),
            String.valueOf(source.headId()),
            String.valueOf(table.formatVersion()),
            SchemaParser.toJson(table.schema()),
            PartitionSpecParser.toJson(table.spec()),
            SortOrderParser.toJson(table.sortOrder()),
            properties(table).toString() + (tags.isEmpty() ? "" : tags.toString())));
  }

  /** The ids of the snapshots that the source's matching tags name. Tarn's pins never match. */
  public static SortedMap<String, Long> tagsOf(TableMetadata source, List<String> globs) {
    SortedMap<String, Long> matching = new TreeMap<>();
    source
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isTag()
                  && globs.stream().anyMatch(glob -> Globs.matches(glob, name))
                  && !SourceTables.PIN_NAME.matcher(name).matches()) {
                matching.put(name, ref.snapshotId());
              }
            });
    return matching;
  }

  /** Whether the ref that the source is on is one of its branches. Main always is. */
  public static boolean isOnBranch(LoadedTable source) {
    SnapshotRef ref = source.metadata().ref(source.ref());
    return ref == null ? source.isOnMain() : ref.isBranch();
  }

  /** The properties that a CoW table takes from this source, sorted by name. */
  public static Map<String, String> properties(TableMetadata source) {
    Map<String, String> taken = new TreeMap<>(source.properties());
    taken.keySet().removeIf(key -> !isFollowed(key) && COPIED.stream().noneMatch(key::startsWith));
    return taken;
  }

  /** Whether a CoW table loses this property when its source does. */
  public static boolean isFollowed(String property) {
    return FOLLOWED.stream().anyMatch(property::startsWith);
  }

  /**
   * When the oldest commit was made that a CoW table lacks, given that it lacks one. It is never
   * later than now, whatever the writer's clock said.
   *
   * <p>On main the snapshot log tells, which also records rollbacks. Other branches have no log, so
   * their snapshots' own times count. If the shown snapshot has expired, or is another table's, the
   * oldest commit that is still known counts. If it lacks no commit, the table's last change
   * counts.
   *
   * @param source on the branch that the CoW table follows
   * @param shownSnapshotId null if the source had none
   */
  public static Instant behindSince(LoadedTable source, @Nullable Long shownSnapshotId) {
    TableMetadata table = source.metadata();
    List<HistoryEntry> log = table.snapshotLog();
    int next = log.stream().map(HistoryEntry::snapshotId).toList().lastIndexOf(shownSnapshotId) + 1;
    Snapshot shown = shownSnapshotId == null ? null : table.snapshot(shownSnapshotId);
    long time;
    if (source.isOnMain() && (next > 0 || shown == null)) {
      time = next < log.size() ? log.get(next).timestampMillis() : table.lastUpdatedMillis();
    } else {
      Set<Long> has =
          new HashSet<>(
              shown == null ? List.of() : SnapshotUtil.ancestorIds(shown, table::snapshot));
      time =
          ancestorsOf(source)
              .takeWhile(commit -> !has.contains(commit.snapshotId()))
              .reduce((newer, older) -> older)
              .map(Snapshot::timestampMillis)
              .orElse(table.lastUpdatedMillis());
    }
    return Instant.ofEpochMilli(Math.min(time, System.currentTimeMillis()));
  }

  /** The source's head and its ancestors, newest first, as far as they have not expired. */
  public static Stream<Snapshot> ancestorsOf(LoadedTable source) {
    Long head = source.headId();
    return head == null
        ? Stream.of()
        : StreamSupport.stream(
            SnapshotUtil.ancestorsOf(head, source.metadata()::snapshot).spliterator(), false);
  }
}
