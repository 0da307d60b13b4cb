package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.ManifestEntries;
import dev.tarn.iceberg.table.files.Range;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Lists snapshots of the source. It reads only the manifests that the last run did not. */
final class SourceManifests {
  /** Bounds are always kept for this many leading columns, since keys tend to come first. */
  private static final int LEADING_COLUMNS = 2;

  private final TableView source;
  private final Function<ManifestFile, List<? extends Listed>> reader;
  private final SnapshotListing earlier;
  private final FooterCheck inspection;
  private final Map<String, List<? extends Listed>> read = new HashMap<>();
  private final Map<String, ManifestFile> origins = new HashMap<>();
  private final IdentityHashMap<FileEntry, ListedFile> whole = new IdentityHashMap<>();

  SourceManifests(
      FileWorkers workers,
      TableView source,
      SnapshotListing earlier,
      Function<ManifestFile, List<? extends Listed>> reader) {
    this.source = source;
    this.reader = reader;
    this.earlier = earlier;
    this.inspection = new FooterCheck(workers, source, earlier);
  }

  SnapshotListing list(@Nullable Snapshot snapshot) {
    List<ManifestFile> manifests = ManifestEntries.manifestsOf(snapshot, source.io());
    manifests.forEach(manifest -> origins.put(SnapshotListing.keyOf(manifest), manifest));
    read(manifests.stream().filter(manifest -> !isKnown(manifest)).toList());

    Map<Integer, Type> columns = keyColumns();
    if (!earlier.columns().containsAll(columns.keySet())) {
      read(manifests);
    }
    Map<String, List<FileEntry>> entries = new LinkedHashMap<>();
    for (ManifestFile manifest : manifests) {
      String key = SnapshotListing.keyOf(manifest);
      List<? extends Listed> files = read.get(key);
      List<FileEntry> own =
          files == null
              ? requireNonNull(earlier.manifests().get(key))
              : files.stream().map(file -> entryOf(file, columns)).toList();
      // A manifest that is listed twice lists each of its files twice.
      entries.put(entries.containsKey(key) ? key + " again" : key, own);
    }
    return new SnapshotListing(
        source.metadata().currentSchemaId(), Set.copyOf(columns.keySet()), entries);
  }

  /** The data file with its statistics, if this run has read its manifest. */
  @Nullable ListedFile ifRead(FileEntry entry) {
    return whole.get(entry);
  }

  /** Reads the manifests that hold these data files, so that {@link #ifRead} has them. */
  void readThoseOf(Collection<FileEntry> entries) {
    Map<String, FileEntry> wanted = new HashMap<>();
    entries.stream()
        .filter(entry -> !whole.containsKey(entry))
        .forEach(entry -> wanted.put(entry.location(), entry));
    if (wanted.isEmpty()) {
      return;
    }
    Map<String, List<FileEntry>> holders = new HashMap<>(earlier.manifests());
    holders.keySet().retainAll(origins.keySet());
    holders.values().removeIf(all -> all.stream().noneMatch(e -> wanted.containsKey(e.location())));
    read(holders.keySet().stream().map(key -> requireNonNull(origins.get(key))).toList());
    holders.forEach(
        (key, known) -> {
          Iterator<? extends Listed> files = requireNonNull(read.get(key)).iterator();
          known.forEach(entry -> remember(entry, files.next()));
        });
  }

  void trust(KeySearch.Entry entry) {
    inspection.trust(entry);
  }

  List<String> warnings() {
    return inspection.warnings();
  }

  private boolean isKnown(ManifestFile manifest) {
    List<FileEntry> entries = earlier.manifests().get(SnapshotListing.keyOf(manifest));
    return entries != null
        && earlier.schemaId() == source.metadata().currentSchemaId()
        && entries.stream().allMatch(entry -> entry.inspected() != null);
  }

  private void read(List<ManifestFile> manifests) {
    List<ManifestFile> unread =
        manifests.stream()
            .filter(manifest -> !read.containsKey(SnapshotListing.keyOf(manifest)))
            .toList();
    List<List<? extends Listed>> files = TableFiles.mapInParallel(unread, reader);
    inspection.inspect(files.stream().<Listed>flatMap(List::stream).toList());
    for (int i = 0; i < unread.size(); i++) {
      read.put(SnapshotListing.keyOf(unread.get(i)), files.get(i));
    }
  }

  /** The columns whose bounds may rule a data file out, now or in a later run. */
  private Map<Integer, Type> keyColumns() {
    Map<Integer, Type> bounded = Range.boundedColumns(source);
    Schema schema = source.metadata().schema();
    Set<Integer> ids = new HashSet<>(earlier.columns());
    ids.addAll(schema.identifierFieldIds());
    schema.columns().stream()
        .map(Types.NestedField::fieldId)
        .filter(bounded::containsKey)
        .limit(LEADING_COLUMNS)
        .forEach(ids::add);
    read.values()
        .forEach(files -> files.forEach(file -> ids.addAll(FooterCheck.keyOf(file.entry()))));
    bounded.keySet().retainAll(ids);
    return bounded;
  }

  private FileEntry entryOf(Listed file, Map<Integer, Type> columns) {
    FileEntry entry = inspection.entryOf(file, columns);
    remember(entry, file);
    return entry;
  }

  private void remember(FileEntry entry, Listed file) {
    if (file instanceof ListedFile data) {
      whole.put(entry, inspection.corrected(data));
    }
  }
}
