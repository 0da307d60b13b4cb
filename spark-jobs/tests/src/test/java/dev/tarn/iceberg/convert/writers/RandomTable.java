package dev.tarn.iceberg.convert.writers;

import static dev.tarn.iceberg.convert.writers.RandomColumn.pick;
import static java.util.stream.Collectors.joining;

import dev.tarn.iceberg.convert.writers.RandomColumn.Stored;
import dev.tarn.iceberg.convert.writers.RandomColumn.Value;
import dev.tarn.iceberg.convert.writers.RandomPartition.Sample;
import dev.tarn.iceberg.testing.ForeignFile;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A table as some other engine might write it, and the rows that it has. Its columns are an id, the
 * partition's column, one with a default that some files lack, and random ones.
 */
final class RandomTable {
  static final int COLUMNS = 5;
  private static final int FIRST_RANDOM = 4;
  private static final int ROWS_PER_FILE = 4;

  private static final List<String> NAMES =
      List.of(
          "_pos",
          "_file",
          "_deleted",
          "_partition",
          "_spec_id",
          "_row_id",
          "_last_updated_sequence_number",
          "pos",
          "file_path",
          "a b",
          "1é",
          "a-b",
          "select",
          "x",
          "y",
          "z");

  private static final List<List<String>> PROPERTIES =
      List.of(
          List.of("write.format.default", "PARQUET", "orc", "avro", "lance", ""),
          List.of(
              "write.parquet.compression-codec",
              "NONE",
              "gzip",
              "GZIP",
              "snappy",
              "LZ4",
              "lz4_raw",
              "brotli",
              "lzo",
              "zstd(3)"),
          List.of("write.parquet.compression-level", "6", "-1", "", "BEST_SPEED", "99"),
          List.of("write.delete.parquet.compression-codec", "none", "zlib"),
          List.of("write.orc.compression-codec", "GZIP", "uncompressed", "ZSTD", "LZ4"),
          List.of("write.orc.bloom.filter.columns", "gone", "id"),
          List.of("write.orc.stripe-size-bytes", "64MB"),
          List.of("write.avro.compression-codec", "NONE", "deflate", "zstandard", "snappy"),
          List.of("write.avro.compression-level", "12", "fast"),
          List.of("write.parquet.row-group-size-bytes", "128MB", "4294967296", "0"),
          List.of("write.parquet.page-version", "2.0", "v2"),
          List.of("write.parquet.bloom-filter-enabled.column.id", "true"),
          List.of("write.parquet.bloom-filter-fpp.column.id", "1%", "0"),
          List.of("write.target-file-size-bytes", "512m", "-1", "5.0E8"),
          List.of("write.distribution-mode", "HASH", "bucket"),
          List.of("write.metadata.metrics.default", "none", "all", "truncate(0)"),
          List.of("write.metadata.metrics.column.gone", "full"),
          List.of("write.metadata.metrics.max-inferred-column-defaults", "all"),
          List.of("write.object-storage.enabled", "true"),
          List.of("write.object-storage.path", "file:FOLDER/elsewhere"),
          List.of("write.folder-storage.path", "file:FOLDER/elsewhere"),
          List.of("write.location-provider.impl", "com.example.OnlyTheWriterHasIt"),
          List.of("history.expire.max-snapshot-age-ms", "7d"));

  final int format;
  private final Random random;
  private final Path folder = SharedSpark.folder("written");
  private final RandomPartition partition;
  private final boolean hasDefault;
  private final List<RandomColumn> columns = new ArrayList<>();
  private final List<String> names = new ArrayList<>(NAMES);
  private final AtomicInteger lastId = new AtomicInteger(COLUMNS);
  private final Map<String, String> properties = new TreeMap<>();
  private final RandomManifests manifests;
  private final List<String> rows = new ArrayList<>();
  private final Path manifestList;

  /** A partition of null leaves it unpartitioned. */
  RandomTable(Random random, RandomPartition partition, boolean asBigQuery) throws IOException {
    this.random = random;
    this.format = pick(random, List.of(1, 2, 2, 2, 3));
    this.partition = partition;
    this.hasDefault = random.nextInt(3) == 0;
    for (int id = FIRST_RANDOM; id <= COLUMNS; id++) {
      columns.add(RandomColumn.of(random, lastId, 2));
    }
    Collections.shuffle(names, random);
    names.set(0, "id");
    for (List<String> choices : PROPERTIES) {
      if (random.nextInt(3) == 0) {
        properties.put(
            choices.get(0),
            pick(random, choices.subList(1, choices.size())).replace("FOLDER", folder.toString()));
      }
    }
    this.manifests =
        new RandomManifests(
            random,
            Files.createDirectory(folder.resolve("metadata")),
            format,
            partition,
            asBigQuery);
    for (int file = 0; file < 3; file++) {
      addFile((long) file * ROWS_PER_FILE);
    }
    this.manifestList = manifests.writeList();
  }

  /** The live rows, with each value as Spark casts it to a string. */
  List<String> rows() {
    return rows;
  }

  /** Returns the location of its metadata. Spark cannot read some of the names beside deletes. */
  String writeMetadata(boolean withPlainNames) throws IOException {
    List<String> types =
        new ArrayList<>(
            List.of("\"long\"", '"' + (partition == null ? "int" : partition.type()) + '"'));
    types.add(hasDefault ? "\"int\", \"initial-default\": 42" : "\"int\"");
    columns.forEach(column -> types.add(column.json()));
    List<String> shown =
        withPlainNames ? IntStream.range(0, COLUMNS).mapToObj(i -> "c" + i).toList() : names;
    String json =
        """
        {"format-version": %d, "table-uuid": "%s", "location": "file:%s", "last-sequence-number": %d,
         "last-updated-ms": 1000, "last-column-id": %d, "next-row-id": %d,
         "current-schema-id": 0, "schemas": [{"type": "struct", "schema-id": 0, "fields": [%s]}],
         "default-spec-id": 0, "last-partition-id": 1000, "partition-specs": [{"spec-id": 0, "fields": [%s]}],
         "default-sort-order-id": 0, "sort-orders": [{"order-id": 0, "fields": []}],
         "properties": {%s}, "current-snapshot-id": %d,
         "snapshots": [{"snapshot-id": %<d, "sequence-number": %4$d, "timestamp-ms": 1000, "manifest-list": "file:%s"%s}]}
        """
            .formatted(
                format,
                UUID.randomUUID(),
                folder,
                format == 1 ? 0 : 2,
                lastId.get(),
                manifests.rows(),
                IntStream.range(0, COLUMNS)
                    .mapToObj(
                        i ->
                            "{\"id\": %d, \"name\": \"%s\", \"required\": false, \"type\": %s}"
                                .formatted(i + 1, shown.get(i), types.get(i)))
                    .collect(joining(", ")),
                partition == null
                    ? ""
                    : "{\"name\": \"%s\", \"transform\": \"%s\", \"source-id\": 2, \"field-id\": 1000}"
                        .formatted(isIdentity() ? shown.get(1) : "part", partition.transform()),
                properties.entrySet().stream()
                    .map(set -> "\"%s\": \"%s\"".formatted(set.getKey(), set.getValue()))
                    .collect(joining(", ")),
                RandomManifests.SNAPSHOT_ID,
                manifestList,
                switch (format) {
                  case 1 -> "";
                  case 2 -> ", \"summary\": {\"operation\": \"overwrite\"}";
                  default ->
                      ", \"summary\": {\"operation\": \"overwrite\"}, \"first-row-id\": 0, \"added-rows\": "
                          + manifests.rows();
                });
    return "file:"
        + Files.writeString(
            folder.resolve("metadata/v%d.metadata.json".formatted(withPlainNames ? 0 : 1)), json);
  }

  @Override
  public String toString() {
    return "format %d, %s, %s, default %s, %s, %s"
        .formatted(
            format,
            names.subList(0, COLUMNS),
            partition == null ? null : partition.transform() + " " + partition.type(),
            hasDefault,
            columns.stream().map(RandomColumn::json).toList(),
            properties);
  }

  private void addFile(long firstId) throws IOException {
    Sample sample =
        partition == null || random.nextInt(6) == 0
            ? Sample.NULL
            : pick(random, partition.samples());
    boolean storesPartition = partition != null && (!isIdentity() || random.nextInt(4) > 0);
    boolean storesDefault = random.nextBoolean();
    List<Stored> stored = columns.stream().map(column -> column.stored(random)).toList();

    StringBuilder fields = new StringBuilder("required int64 id = 1; ");
    fields.append(
        storesPartition ? "optional " + partition.parquet().formatted("p") + " = 2; " : "");
    fields.append(storesDefault ? "optional int32 d = 3; " : "");
    for (int i = 0; i < stored.size(); i++) {
      fields.append(stored.get(i).field().text("optional", "c" + i, FIRST_RANDOM + i)).append(' ');
    }

    List<List<?>> written = new ArrayList<>();
    List<String> shown = new ArrayList<>();
    for (long id = firstId; id < firstId + ROWS_PER_FILE; id++) {
      List<Object> row = new ArrayList<>(List.of(id));
      row.addAll(storesPartition ? Arrays.asList(sample.written()) : List.of());
      row.addAll(storesDefault ? List.of(1) : List.of());
      List<Value> values =
          stored.stream().map(column -> RandomColumn.orNull(random, column)).toList();
      values.forEach(value -> row.add(value.written()));
      written.add(row);
      shown.add(
          values.stream()
              .map(Value::shown)
              .collect(
                  joining(
                      "|",
                      "%d|%s|%s|"
                          .formatted(
                              id, sample.shown(), storesDefault ? "1" : hasDefault ? "42" : "null"),
                      "")));
    }
    ForeignFile file =
        ForeignFile.parquet(folder.resolve(firstId + ".parquet"), fields.toString(), written);
    manifests.add(
        file, RandomManifests.DATA, sample.partition(), firstId, firstId + ROWS_PER_FILE - 1);

    if (format > 1 && random.nextInt(3) > 0) {
      int position = random.nextInt(ROWS_PER_FILE);
      delete(file, position, firstId + position, sample);
      shown.remove(position);
    }
    rows.addAll(shown);
  }

  private void delete(ForeignFile from, long position, long id, Sample sample) throws IOException {
    boolean byKey = format == 3 || random.nextBoolean();
    ForeignFile file =
        ForeignFile.parquet(
            folder.resolve(id + "-deletes.parquet"),
            byKey
                ? "required int64 id = 1;"
                : "required binary file_path (STRING) = 2147483546; required int64 pos = 2147483545;",
            List.of(byKey ? List.of(id) : List.of(from.location(), position)));
    manifests.add(
        file, byKey ? RandomManifests.KEYS : RandomManifests.POSITIONS, sample.partition(), id, id);
  }

  private boolean isIdentity() {
    return partition.transform().equals("identity");
  }
}
