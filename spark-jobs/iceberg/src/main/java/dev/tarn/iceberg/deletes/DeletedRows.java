package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.DeleteScopes.Delete;
import dev.tarn.iceberg.deletes.DeleteScopes.Scope;
import dev.tarn.iceberg.deletes.index.KeyIndex;
import dev.tarn.iceberg.deletes.keys.KeyJoin;
import dev.tarn.iceberg.deletes.keys.KeyScope;
import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.files.DeletionVectors;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.rows.PositionDeletes;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the positions that deletes remove from data files, in Spark tasks. It reads the deletes and
 * the columns that they match on, and nothing else.
 */
final class DeletedRows {
  private static final String KEY_MEMORY = "spark.tarn.deleteKeyMemory";

  private final FileWorkers workers;
  private final TableView source;
  private final Map<Scope, Set<Delete>> equalityDeletes = new HashMap<>();
  private final List<Asked> asked = new ArrayList<>();
  private final Map<String, SourceDelete> soleDeletes = new HashMap<>();

  private record Asked(
      FileEntry entry,
      ListedFile file,
      List<FileEntry> byPosition,
      Set<Scope> scopes,
      RoaringBitmap removed) {}

  private record Search(ListedFile file, List<FileEntry> byPosition, List<KeySearch.Scan> scans)
      implements Serializable {
    long bytesAtMost() {
      return byPosition.stream().mapToLong(FileEntry::bytes).sum()
          + scans.stream()
              .mapToLong(scan -> file.bytes() + Listed.bytesOf(scan.scope().deletes()))
              .sum();
    }
  }

  private record Found(RoaringBitmap byPosition, List<KeyScope.Hits> byKey)
      implements Serializable {}

  private record Oversized(KeyScope scope, int keyLength, List<Asked> files) {}

  DeletedRows(FileWorkers workers, TableView source) {
    this.workers = workers;
    this.source = source;
  }

  /** Queues a file. {@link #find} adds the rows that the deletes remove to {@code removed}. */
  void ask(FileEntry entry, ListedFile file, List<Delete> deletes, RoaringBitmap removed) {
    Asked one = new Asked(entry, file, new ArrayList<>(), new LinkedHashSet<>(), removed);
    for (Delete delete : deletes) {
      if (delete.isEquality()) {
        one.scopes().add(delete.scope);
        equalityDeletes.computeIfAbsent(delete.scope, scope -> new LinkedHashSet<>()).add(delete);
      } else {
        one.byPosition().add(delete.entry);
      }
    }
    asked.add(one);
  }

  /** The predicate tells the index which data files the snapshot has. */
  void find(@Nullable KeyIndex index, Predicate<String> isLive) {
    if (asked.isEmpty()) {
      return;
    }
    List<KeySearch> byKey = keySearches();
    if (index != null) {
      index.narrow(byKey, isLive);
    }
    List<Asked> open = new ArrayList<>();
    List<Search> searches = new ArrayList<>();
    for (int i = 0; i < asked.size(); i++) {
      Asked file = asked.get(i);
      Search search = new Search(file.file(), file.byPosition(), byKey.get(i).scans());
      if (!search.byPosition().isEmpty() || !search.scans().isEmpty()) {
        open.add(file);
        searches.add(search);
      }
    }
    if (!open.isEmpty()) {
      read(open, searches);
    }
    asked.forEach(file -> file.removed().runOptimize());
  }

  private void read(List<Asked> files, List<Search> searches) {
    long budget = workers.bytesSetting(KEY_MEMORY);
    List<Found> found =
        workers.read(
            source,
            searches,
            one -> one.file().bytes(),
            Search::bytesAtMost,
            table -> one -> run(one, table, budget));
    Map<String, Oversized> oversized = new HashMap<>();
    for (int i = 0; i < searches.size(); i++) {
      Asked file = files.get(i);
      file.removed().or(found.get(i).byPosition());
      Iterator<KeyScope.Hits> byKey = found.get(i).byKey().iterator();
      for (KeySearch.Scan scan : searches.get(i).scans()) {
        KeyScope scope = scan.scope();
        KeyScope.Hits hits = byKey.next();
        if (hits.positions() != null) {
          file.removed().or(hits.positions());
        } else {
          oversized
              .computeIfAbsent(
                  scope.id(), id -> new Oversized(scope, hits.keyLength(), new ArrayList<>()))
              .files()
              .add(file);
        }
      }
    }
    oversized.values().forEach(this::join);
    for (int i = 0; i < files.size(); i++) {
      Asked file = files.get(i);
      file.removed().remove(file.file().rows(), 1L << Integer.SIZE);
      // Counts would not do: a delete file may repeat a position, or name one past the end.
      if (file.byPosition().size() == 1
          && file.byPosition().get(0).dataFile() != null
          && !file.removed().isEmpty()
          && RoaringBitmap.andNotCardinality(file.removed(), found.get(i).byPosition()) == 0) {
        soleDeletes.put(file.file().location(), SourceDelete.of(file.byPosition().get(0)));
      }
    }
  }

  /** By data file, the delete file of its own that names every row that it has lost, if any. */
  Map<String, SourceDelete> soleDeletes() {
    return soleDeletes;
  }

  /**
   * Sorts the files by partition, so that an executor need not keep a partition's keys for long.
   */
  private List<KeySearch> keySearches() {
    Map<List<Integer>, KeyColumns> columns = new HashMap<>();
    Map<Scope, KeyScope> scopes = new HashMap<>();
    equalityDeletes.forEach(
        (scope, deletes) ->
            scopes.put(
                scope,
                new KeyScope(
                    UUID.randomUUID().toString(),
                    columns.computeIfAbsent(
                        deletes.iterator().next().entry.key(), ids -> KeyColumns.of(source, ids)),
                    deletes.stream().map(delete -> delete.entry.asRows()).toList())));
    asked.sort(Comparator.comparingInt(file -> file.scopes().hashCode()));
    return asked.stream()
        .map(
            file ->
                new KeySearch(
                    file.file(),
                    new KeySearch.Entry(
                        file.entry().partition(),
                        file.entry().inspected(),
                        file.entry().boundsHold()),
                    file.scopes().stream().map(scope -> requireNonNull(scopes.get(scope))).toList(),
                    file.removed()))
        .toList();
  }

  private void join(Oversized all) {
    List<ListedFile> files = all.files().stream().map(Asked::file).toList();
    KeyJoin.hits(workers, workers.share(source), all.scope(), all.keyLength(), files)
        .forEach((index, positions) -> all.files().get(index).removed().or(positions));
  }

  private static Found run(Search search, SharedTable table, long budget) {
    RoaringBitmap removed = new RoaringBitmap();
    search.byPosition().forEach(delete -> removed.or(positions(delete, search.file(), table)));
    return new Found(
        removed,
        search.scans().stream()
            .map(scan -> scan.scope().hitsIn(search.file(), scan.only(), table, budget))
            .toList());
  }

  private static RoaringBitmap positions(FileEntry delete, ListedFile file, SharedTable table) {
    Long offset = delete.offset();
    if (offset != null) {
      return DeletionVectors.read(table.get().io().newInputFile(delete.location()), offset);
    }
    return table
        .cached(
            delete.location(),
            () -> PositionDeletes.read(table.get(), delete.location(), delete.format()),
            files -> PositionDeletes.bytesOf(files.values()))
        .getOrDefault(file.location(), new RoaringBitmap());
  }
}
