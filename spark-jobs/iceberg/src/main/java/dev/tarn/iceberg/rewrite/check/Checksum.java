package dev.tarn.iceberg.rewrite.check;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.table.files.DeletionVectors;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.rows.Digest;
import dev.tarn.iceberg.table.rows.PositionDeletes;
import dev.tarn.iceberg.table.rows.RowReader;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The count of a table's live rows and the sum of their digests. It applies deletes with code of
 * its own, and uses no bounds, ledger or manifest counts, so that it cannot repeat a rewrite's bug.
 */
record Checksum(long rows, long sum) implements Serializable {
  /** The delete files of one partition or data file, or the global ones. The id is a cache key. */
  private record Scope(String id, List<ListedDelete> deletes) implements Serializable {
    Stream<ListedDelete> reaching(ListedFile file, FileContent kind) {
      int gap = kind == FileContent.EQUALITY_DELETES ? 1 : 0;
      return deletes.stream()
          .filter(
              delete ->
                  delete.entry().content() == kind && sequenceOf(delete) - gap >= sequenceOf(file));
    }
  }

  /** A data file. {@code byKey} collects the rows that equality deletes remove. */
  private record Input(ListedFile file, List<Scope> scopes, RoaringBitmap byKey)
      implements Serializable {
    Stream<ListedDelete> deletes(FileContent kind) {
      return scopes.stream().flatMap(scope -> scope.reaching(file, kind));
    }

    boolean isBeyondAllDeletes() {
      return deletes(FileContent.POSITION_DELETES).findAny().isEmpty()
          && deletes(FileContent.EQUALITY_DELETES).findAny().isEmpty();
    }
  }

  /** Digests only these columns, but applies the deletes on any. */
  static Checksum of(FileWorkers workers, TableRows rows, Schema columns) {
    List<Input> inputs = inputs(rows);
    KeyDigests.hits(workers, rows.table(), keysToRead(inputs))
        .forEach((index, positions) -> inputs.get(index).byKey().or(positions));
    SharedTable table = workers.share(rows.table());
    return workers
        .map(inputs, input -> input.file().bytes(), input -> ofFile(table, input, columns))
        .stream()
        .reduce(
            new Checksum(0, 0),
            (one, other) -> new Checksum(one.rows + other.rows, one.sum + other.sum));
  }

  static Set<String> beyondAllDeletes(TableRows rows) {
    return inputs(rows).stream()
        .filter(Input::isBeyondAllDeletes)
        .map(input -> input.file().location())
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** A file that is yet to be committed comes after all others. */
  static long sequenceOf(Listed file) {
    return requireNonNullElse(file.sequence(), Long.MAX_VALUE);
  }

  private static List<Input> inputs(TableRows rows) {
    Map<Object, Scope> scopes = new HashMap<>();
    for (ListedDelete delete : rows.deletes()) {
      Set<Object> reaches = new HashSet<>();
      if (delete.entry().content() == FileContent.EQUALITY_DELETES
          && delete.spec().isUnpartitioned()) {
        reaches.add(FileContent.EQUALITY_DELETES);
      } else if (delete.entry().referencedDataFile() == null) {
        reaches.add(partitionOf(delete));
      }
      // Bounds may add a data file of another partition, but are never used to exclude one.
      Stream.ofNullable(delete.dataFile()).forEach(reaches::add);
      ListedDelete lean = delete.withoutStatistics();
      for (Object reach : reaches) {
        scopes
            .computeIfAbsent(
                reach, absent -> new Scope(UUID.randomUUID().toString(), new ArrayList<>()))
            .deletes()
            .add(lean);
      }
    }
    return rows.files().stream()
        .map(
            file ->
                new Input(
                    file.withoutStatistics(),
                    Stream.of(FileContent.EQUALITY_DELETES, file.location(), partitionOf(file))
                        .map(scopes::get)
                        .filter(Objects::nonNull)
                        .toList(),
                    new RoaringBitmap()))
        .toList();
  }

  private static Object partitionOf(Listed file) {
    @Nullable Object[] values = new Object[file.spec().fields().size()];
    Arrays.setAll(values, i -> file.entry().partition().get(i, Object.class));
    return List.of(file.entry().specId(), Digest.ofKey(values));
  }

  private static List<KeyDigests.Input> keysToRead(List<Input> inputs) {
    List<KeyDigests.Input> keys = new ArrayList<>();
    Map<String, Scope> scopes = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      ListedFile file = inputs.get(i).file();
      for (Scope scope : inputs.get(i).scopes()) {
        for (List<Integer> ids :
            scope
                .reaching(file, FileContent.EQUALITY_DELETES)
                .map(Checksum::keyOf)
                .distinct()
                .toList()) {
          keys.add(new KeyDigests.Input(i, file, scope.id(), ids));
          scopes.put(scope.id(), scope);
        }
      }
    }
    for (Scope scope : scopes.values()) {
      for (ListedDelete delete : scope.deletes()) {
        if (delete.entry().content() == FileContent.EQUALITY_DELETES) {
          keys.add(new KeyDigests.Input(KeyDigests.DELETE, delete, scope.id(), keyOf(delete)));
        }
      }
    }
    return keys;
  }

  private static List<Integer> keyOf(ListedDelete delete) {
    return List.copyOf(requireNonNullElse(delete.entry().equalityFieldIds(), List.of()));
  }

  private static Checksum ofFile(SharedTable table, Input input, Schema schema) {
    RoaringBitmap deleted = RoaringBitmap.or(input.byKey(), byPosition(table, input));
    long[] rowsAndSum = new long[2];
    new RowReader(table.get(), schema)
        .forEach(
            input.file(),
            row -> {
              if (!deleted.contains(row.position())) {
                rowsAndSum[0]++;
                rowsAndSum[1] += Digest.ofRow(schema.asStruct(), row.values()).high();
              }
            });
    return new Checksum(rowsAndSum[0], rowsAndSum[1]);
  }

  private static RoaringBitmap byPosition(SharedTable table, Input input) {
    List<ListedDelete> vectors =
        input.deletes(FileContent.POSITION_DELETES).filter(ListedDelete::isVector).toList();
    RoaringBitmap deleted = new RoaringBitmap();
    vectors.forEach(vector -> deleted.or(DeletionVectors.read(table.get().io(), vector.entry())));
    for (Scope scope : vectors.isEmpty() ? input.scopes() : List.<Scope>of()) {
      table
          .cached(
              scope.id(),
              () -> positions(table.get(), scope),
              files ->
                  files.values().stream()
                      .mapToLong(file -> PositionDeletes.bytesOf(file.values()))
                      .sum())
          .getOrDefault(input.file().location(), new TreeMap<>())
          .tailMap(sequenceOf(input.file()))
          .values()
          .forEach(deleted::or);
    }
    return deleted;
  }

  /** Returns the deleted positions by data file, and then by the delete's sequence number. */
  private static Map<String, SortedMap<Long, RoaringBitmap>> positions(Table table, Scope scope) {
    Map<String, SortedMap<Long, RoaringBitmap>> files = new HashMap<>();
    for (ListedDelete delete : scope.deletes()) {
      if (delete.entry().content() == FileContent.POSITION_DELETES && !delete.isVector()) {
        PositionDeletes.read(table, delete.location(), delete.entry().format())
            .forEach(
                (file, positions) ->
                    files
                        .computeIfAbsent(file, absent -> new TreeMap<>())
                        .merge(
                            sequenceOf(delete),
                            positions,
                            (one, other) -> RoaringBitmap.or(one, other)));
      }
    }
    return files;
  }
}
