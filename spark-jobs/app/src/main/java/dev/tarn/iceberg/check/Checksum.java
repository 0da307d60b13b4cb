package dev.tarn.iceberg.check;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.files.Digest;
import dev.tarn.iceberg.files.KeyColumns;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.PositionDeletes;
import dev.tarn.iceberg.files.RowReader;
import dev.tarn.iceberg.files.Slice;
import dev.tarn.iceberg.tasks.FileWorkers;
import dev.tarn.iceberg.tasks.SharedTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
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
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The count of a table's live rows and the sum of their digests. It applies the deletes in a way of
 * its own, with no bounds, no ledger and no manifest's count, so that it cannot repeat a fault of
 * the sync.
 */
record Checksum(long rows, long sum) implements Serializable {
  /**
   * The delete files that reach some data files.
   *
   * @param id tells it from the table's others
   */
  private record Scope(String id, List<DeleteFile> deletes) implements Serializable {}

  private record Input(ListedFile file, List<Scope> scopes) implements Serializable {
    Stream<DeleteFile> deletesSince(int gap, FileContent kind) {
      return scopes.stream()
          .flatMap(scope -> scope.deletes().stream())
          .filter(
              delete ->
                  delete.content() == kind
                      && delete.dataSequenceNumber() >= requireNonNull(file.sequence()) + gap);
    }

    boolean isBeyondAllDeletes() {
      return deletesSince(0, FileContent.POSITION_DELETES).findAny().isEmpty()
          && deletesSince(1, FileContent.EQUALITY_DELETES).findAny().isEmpty();
    }
  }

  static Checksum of(FileWorkers workers, TableRows rows) {
    Map<List<Integer>, KeyColumns> keys = new HashMap<>();
    rows.deletes().stream()
        .filter(delete -> delete.content() == FileContent.EQUALITY_DELETES)
        .forEach(
            delete ->
                keys.computeIfAbsent(
                    delete.equalityFieldIds(), ids -> KeyColumns.of(rows.table(), ids)));
    SharedTable table = workers.share(rows.table());
    return workers
        .map(inputs(rows), input -> input.file().bytes(), input -> ofFile(table, keys, input))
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

  private static List<Input> inputs(TableRows rows) {
    Map<Integer, PartitionSpec> specs = rows.table().specs();
    Map<Object, Scope> scopes = new HashMap<>();
    for (DeleteFile delete : rows.deletes()) {
      PartitionSpec spec = requireNonNull(specs.get(delete.specId()));
      Set<Object> reaches = new HashSet<>();
      if (delete.content() == FileContent.EQUALITY_DELETES && spec.isUnpartitioned()) {
        reaches.add(FileContent.EQUALITY_DELETES);
      } else if (delete.referencedDataFile() == null) {
        reaches.add(partitionOf(delete, spec));
      }
      // Its bounds may bring a file of another partition within reach, but put none out of it.
      Stream.ofNullable(ContentFileUtil.referencedDataFileLocation(delete)).forEach(reaches::add);
      DeleteFile lean = delete.copyWithoutStats();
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
                    Stream.of(
                            FileContent.EQUALITY_DELETES,
                            file.location(),
                            partitionOf(file.entry(), file.spec()))
                        .map(scopes::get)
                        .filter(Objects::nonNull)
                        .toList()))
        .toList();
  }

  private static Object partitionOf(ContentFile<?> file, PartitionSpec spec) {
    @Nullable Object[] values = new Object[spec.fields().size()];
    Arrays.setAll(values, i -> file.partition().get(i, Object.class));
    return List.of(file.specId(), Digest.of(values));
  }

  private static Checksum ofFile(
      SharedTable table, Map<List<Integer>, KeyColumns> keys, Input input) {
    BitSet deleted = byPosition(table, input);
    input
        .deletesSince(1, FileContent.EQUALITY_DELETES)
        .map(DeleteFile::equalityFieldIds)
        .distinct()
        .forEach(ids -> deleted.or(byKey(table, ids, requireNonNull(keys.get(ids)), input)));
    Schema schema = table.get().schema();
    long[] rowsAndSum = new long[2];
    new RowReader(table.get(), schema)
        .forEach(
            input.file(),
            Slice.WHOLE,
            row -> {
              if (!deleted.get(RowReader.position(row))) {
                rowsAndSum[0]++;
                rowsAndSum[1] += Digest.ofRow(row, schema.columns().size()).high();
              }
            });
    return new Checksum(rowsAndSum[0], rowsAndSum[1]);
  }

  private static BitSet byPosition(SharedTable table, Input input) {
    List<DeleteFile> vectors =
        input.deletesSince(0, FileContent.POSITION_DELETES).filter(ContentFileUtil::isDV).toList();
    BitSet deleted = new BitSet();
    vectors.forEach(
        vector ->
            PositionDeletes.readVector(table.get().io(), vector).stream().forEach(deleted::set));
    for (Scope scope : vectors.isEmpty() ? input.scopes() : List.<Scope>of()) {
      table
          .cache()
          .get(scope.id(), () -> positions(table.get(), scope), Map::size)
          .getOrDefault(input.file().location(), new TreeMap<>())
          .tailMap(input.file().sequence())
          .values()
          .forEach(positions -> positions.stream().forEach(deleted::set));
    }
    return deleted;
  }

  /** By data file, and then by the sequence number of the delete. */
  private static Map<String, SortedMap<Long, RoaringBitmap>> positions(Table table, Scope scope) {
    Map<String, SortedMap<Long, RoaringBitmap>> files = new HashMap<>();
    for (DeleteFile delete : scope.deletes()) {
      if (delete.content() == FileContent.POSITION_DELETES && !ContentFileUtil.isDV(delete)) {
        PositionDeletes.readFile(table, delete)
            .forEach(
                (file, positions) ->
                    files
                        .computeIfAbsent(file, absent -> new TreeMap<>())
                        .merge(
                            delete.dataSequenceNumber(),
                            positions,
                            (one, other) -> RoaringBitmap.or(one, other)));
      }
    }
    return files;
  }

  /** A row is deleted if the last delete of its key came after it. */
  private static BitSet byKey(
      SharedTable table, List<Integer> ids, KeyColumns columns, Input input) {
    RowReader reader = new RowReader(table.get(), columns.schema());
    List<Map<Digest, Long>> lastDeletes =
        input.scopes().stream()
            .map(
                scope ->
                    table
                        .cache()
                        .get(
                            List.of(scope.id(), ids),
                            () -> lastDeletes(reader, columns, ids, scope),
                            Map::size))
            .toList();
    long sequence = requireNonNull(input.file().sequence());
    BitSet deleted = new BitSet();
    reader.forEach(
        input.file(),
        Slice.WHOLE,
        row -> {
          Digest key = Digest.of(columns.valuesOf(row));
          deleted.set(
              RowReader.position(row),
              lastDeletes.stream().anyMatch(last -> last.getOrDefault(key, sequence) > sequence));
        });
    return deleted;
  }

  private static Map<Digest, Long> lastDeletes(
      RowReader reader, KeyColumns columns, List<Integer> ids, Scope scope) {
    Map<Digest, Long> last = new HashMap<>();
    for (DeleteFile delete : scope.deletes()) {
      if (delete.content() == FileContent.EQUALITY_DELETES
          && ids.equals(delete.equalityFieldIds())) {
        reader.forEach(
            delete,
            row ->
                last.merge(
                    Digest.of(columns.valuesOf(row)), delete.dataSequenceNumber(), Math::max));
      }
    }
    return last;
  }
}
