package dev.tarn.iceberg.erase.check;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.table.columns.LeftOut;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.rows.Digest;
import dev.tarn.iceberg.table.rows.Row;
import dev.tarn.iceberg.table.rows.RowReader;
import dev.tarn.iceberg.table.tasks.FileIterator;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import dev.tarn.parquet.pages.Slice;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/** The rows that a source had when its erasure began, to compare other files with by value. */
record LiveRows(FileWorkers workers, TableView source, Collection<SourceFile> files) {
  private static final Logger LOG = LoggerFactory.getLogger(LiveRows.class);
  private static final long ROWS_PER_BUCKET = 500_000;
  private static final int ROWS_PER_CHUNK = 1 << 17;

  /** Stands for the source's own files, in place of an index. */
  private static final int LIVE = -1;

  private record Input(int index, RowSelection rows, boolean isDeleteFile)
      implements Serializable {}

  /**
   * Returns those of the files that store no value beyond these rows. Of an equality delete, the
   * columns that it stores must be those of one live row.
   *
   * @param candidates each file with the ids of the fields that it stores
   */
  List<StoredEntry> filesWithNoOthers(Map<StoredEntry, Set<Integer>> candidates, TableView table) {
    Schema schema = source.metadata().schema();
    List<StoredEntry> passed = new ArrayList<>();
    Map<Types.StructType, List<StoredEntry>> byColumns = new HashMap<>();
    candidates.forEach(
        (file, stored) -> {
          Set<Integer> leaves =
              Sets.filter(
                  stored, id -> schema.findType(id) != null && !schema.findType(id).isNestedType());
          if (file.content() != FileContent.POSITION_DELETES) {
            Schema columns =
                file.content() == FileContent.DATA
                    ? comparable(table, stored)
                    : TypeUtil.select(schema, leaves);
            byColumns.computeIfAbsent(columns.asStruct(), absent -> new ArrayList<>()).add(file);
          } else if (leaves.isEmpty()) {
            passed.add(file);
          }
        });
    byColumns.forEach(
        (columns, alike) -> passed.addAll(compare(alike, new Schema(columns.fields()), table)));
    return passed;
  }

  /** A mirror's file may lack columns that were left out, which are not null for that. */
  private Schema comparable(TableView table, Set<Integer> stored) {
    Schema schema = source.metadata().schema();
    if (table.name().equals(source.name())) {
      return schema;
    }
    Set<Integer> lacking = new HashSet<>(TypeUtil.indexById(schema.asStruct()).keySet());
    lacking.removeIf(id -> stored.contains(id) || schema.findType(id).isNestedType());
    // The file's entry and path hold these.
    source
        .metadata()
        .specs()
        .forEach(spec -> spec.fields().forEach(field -> lacking.remove(field.sourceId())));
    return LeftOut.without(lacking, schema);
  }

  private List<StoredEntry> compare(List<StoredEntry> candidates, Schema columns, TableView table) {
    List<Input> inputs = new ArrayList<>();
    candidates.forEach(
        file ->
            inputs.add(
                new Input(inputs.size(), wholeOf(file), file.content() != FileContent.DATA)));
    files.forEach(file -> inputs.add(new Input(LIVE, RowSelection.of(file), false)));
    int buckets =
        Math.toIntExact(
            inputs.stream().mapToLong(input -> input.rows().rows()).sum() / ROWS_PER_BUCKET + 1);
    Digests digests = new Digests(workers.share(source), workers.share(table), columns, buckets);
    Set<Integer> withOthers = new HashSet<>();
    try {
      workers
          .shuffle(
              inputs,
              input -> input.rows().file().bytes(),
              buckets,
              digests::scatter,
              LiveRows::filesWithOthers)
          .forEach(withOthers::addAll);
    } catch (Exception e) {
      // An old file may not fit the present columns.
      if (TableFailure.of(e).code() != ErrorCode.FILES_UNREADABLE) {
        throw e;
      }
      LOG.warn("Cannot compare old files of {}: {}", table.name(), TableFailure.of(e).getMessage());
      return List.of();
    }
    return IntStream.range(0, candidates.size())
        .filter(index -> !withOthers.contains(index))
        .mapToObj(candidates::get)
        .toList();
  }

  private static RowSelection wholeOf(StoredEntry entry) {
    PartitionSpec none = PartitionSpec.unpartitioned();
    DataFile file =
        DataFiles.builder(none)
            .withPath(entry.location())
            .withFormat(entry.format())
            .withFileSizeInBytes(entry.bytes())
            .withRecordCount(entry.rows())
            .build();
    return RowSelection.ofSource(
        new ListedFile(file, none, entry.sequence(), false), new RoaringBitmap());
  }

  /** Returns the indexes of the files that have a row in the bucket which is not live. */
  private static Set<Integer> filesWithOthers(Iterator<byte[]> chunks) {
    Set<Digest> live = new HashSet<>();
    Multimap<Digest, Integer> others = ArrayListMultimap.create();
    while (chunks.hasNext()) {
      ByteBuffer in = ByteBuffer.wrap(chunks.next());
      for (int index = in.getInt(); in.hasRemaining(); ) {
        Digest row = new Digest(in.getLong(), in.getLong());
        if (index == LIVE) {
          live.add(row);
        } else {
          others.put(row, index);
        }
      }
    }
    live.forEach(others::removeAll);
    return new HashSet<>(others.values());
  }

  /** Reads files on an executor, and sends the digest of each row to its bucket. */
  private record Digests(SharedTable source, SharedTable other, Schema columns, int buckets)
      implements Serializable {

    Iterator<Tuple2<Integer, byte[]>> scatter(Input input) {
      ListedFile file = input.rows().file();
      RowReader reader = new RowReader((input.index() == LIVE ? source : other).get(), columns);
      Iterator<Row> rows =
          new FileIterator<>(
              file.location(),
              () ->
                  input.isDeleteFile()
                      ? reader.ofDeletes(file.location(), file.entry().format(), Slice.WHOLE)
                      : reader.ofData(file, Slice.WHOLE));
      Iterator<Digest> digests =
          Iterators.transform(
              Iterators.filter(rows, row -> !input.rows().removed().contains(row.position())),
              row -> Digest.ofRow(columns.asStruct(), row.values()));
      return Iterators.concat(
          Iterators.transform(
              Iterators.partition(digests, ROWS_PER_CHUNK),
              chunk -> byBucket(chunk, input.index())));
    }

    private Iterator<Tuple2<Integer, byte[]>> byBucket(List<Digest> chunk, int index) {
      List<Tuple2<Integer, byte[]>> packed = new ArrayList<>();
      chunk.stream()
          .collect(Collectors.groupingBy(row -> Math.floorMod(row.high(), buckets)))
          .forEach(
              (bucket, rows) -> {
                ByteBuffer out =
                    ByteBuffer.allocate(Integer.BYTES + 2 * Long.BYTES * rows.size()).putInt(index);
                rows.forEach(row -> out.putLong(row.high()).putLong(row.low()));
                packed.add(new Tuple2<>(bucket, out.array()));
              });
      return packed.iterator();
    }
  }
}
