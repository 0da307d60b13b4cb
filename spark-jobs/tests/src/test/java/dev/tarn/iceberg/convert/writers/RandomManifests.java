package dev.tarn.iceberg.convert.writers;

import static dev.tarn.iceberg.convert.writers.AvroFile.field;
import static dev.tarn.iceberg.convert.writers.AvroFile.nullable;
import static dev.tarn.iceberg.convert.writers.AvroFile.record;
import static dev.tarn.iceberg.convert.writers.RandomColumn.pick;

import dev.tarn.iceberg.testing.ForeignFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Writes the manifests of one snapshot, in the forms that writers give them. */
final class RandomManifests {
  static final long SNAPSHOT_ID = 7;
  static final int DATA = 0;
  static final int POSITIONS = 1;
  static final int KEYS = 2;
  private static final String INT = "\"int\"";
  private static final String LONG = "\"long\"";
  private static final String STRING = "\"string\"";

  private final Random random;
  private final Path folder;
  private final int format;
  private final RandomPartition partition;
  private final boolean isBigQuerys;
  private final List<Map<String, Object>> manifests = new ArrayList<>();
  private long rows;

  /** The partition is null if the table has none. */
  RandomManifests(
      Random random, Path folder, int format, RandomPartition partition, boolean isBigQuerys) {
    this.isBigQuerys = isBigQuerys;
    this.random = random;
    this.folder = folder;
    this.format = format;
    this.partition = partition;
  }

  /** Adds a manifest for one file, whose ids in field 1 lie within the two. */
  void add(ForeignFile file, int content, Object partitionValue, long leastId, long greatestId)
      throws IOException {
    Map<String, Object> entry = new HashMap<>();
    entry.put("content", content);
    entry.put("file_path", file.location());
    entry.put("file_format", pick(random, List.of("PARQUET", "parquet", "Parquet")));
    entry.put("partition", Collections.singletonMap("p", partitionValue));
    entry.put("record_count", file.rows());
    entry.put("file_size_in_bytes", file.path().toFile().length());
    entry.put("equality_ids", content == KEYS ? List.of(1) : null);
    entry.put("sort_order_id", pick(random, List.of(0, 0, 9)));
    entry.put("split_offsets", pick(random, List.of(List.of(), List.of(4L), List.of(0L))));
    if (content != POSITIONS && random.nextBoolean()) {
      entry.put("value_counts", List.of(Map.of("key", 1, "value", file.rows())));
      entry.put("lower_bounds", List.of(Map.of("key", 1, "value", littleEndian(leastId))));
      entry.put("upper_bounds", List.of(Map.of("key", 1, "value", littleEndian(greatestId))));
    }
    Path path =
        AvroFile.write(
            folder.resolve("m" + manifests.size() + ".avro"),
            entryType(content),
            List.of(Map.of("status", 1, "snapshot_id", SNAPSHOT_ID, "data_file", entry)));

    long sequence = format == 1 ? 0 : content == DATA ? 1 : 2;
    Map<String, Object> listed = new HashMap<>();
    listed.put("f500", "file:" + path);
    listed.put("f501", path.toFile().length());
    listed.put("f503", SNAPSHOT_ID);
    listed.put("f504", 1);
    listed.put("f512", file.rows());
    listed.put("f515", sequence);
    listed.put("f516", sequence);
    listed.put("f517", content == DATA ? 0 : 1);
    List.of("f502", "f505", "f506", "f513", "f514").forEach(zero -> listed.put(zero, 0));
    if (format == 3 && content == DATA) {
      listed.put("f520", rows);
      rows += file.rows();
    }
    manifests.add(listed);
  }

  long rows() {
    return rows;
  }

  /** Its fields are known by their ids alone. Format 1 may leave out the counts. */
  Path writeList() throws IOException {
    List<String> fields =
        new ArrayList<>(List.of(field("f500", 500, STRING), field("f520", 520, nullable(LONG))));
    List<Integer> ints = List.of(502, 504, 505, 506, 517);
    for (int id :
        format == 1 && random.nextBoolean()
            ? List.of(501, 502, 503)
            : List.of(501, 502, 503, 504, 505, 506, 512, 513, 514, 515, 516, 517)) {
      fields.add(field("f" + id, id, required(ints.contains(id) ? INT : LONG)));
    }
    Collections.shuffle(fields, random);
    return AvroFile.write(folder.resolve("list.avro"), record("manifest_file", fields), manifests);
  }

  private String entryType(int content) {
    List<String> values =
        partition == null
            ? List.of()
            : List.of(field("p", 1000, nullable(pick(random, partition.avro()))));
    List<String> fields =
        new ArrayList<>(
            List.of(
                field("content", 134, required(INT)),
                field("file_path", 100, required(STRING)),
                field("file_format", 101, required(STRING)),
                field("partition", 102, required(record("r102", values))),
                field("record_count", 103, required(LONG)),
                field("file_size_in_bytes", 104, required(LONG)),
                field("equality_ids", 135, array(136, INT)),
                field("split_offsets", 132, array(133, LONG)),
                field("sort_order_id", 140, nullable(INT)),
                field("writers_own", 9000, nullable(STRING))));
    // Spark always reads the statistics of a delete file.
    boolean asBigQuery = content == DATA && isBigQuerys;
    fields.add(field("value_counts", 109, map(119, LONG, asBigQuery)));
    fields.add(field("lower_bounds", 125, map(126, "\"bytes\"", asBigQuery)));
    fields.add(field("upper_bounds", 128, map(129, "\"bytes\"", asBigQuery)));
    Collections.shuffle(fields, random);
    return record(
        "manifest_entry",
        List.of(
            field("status", 0, required(INT)),
            field("snapshot_id", 1, nullable(LONG)),
            field("data_file", 2, required(record("r2", fields)))));
  }

  private String required(String type) {
    return random.nextInt(4) == 0 ? nullable(type) : type;
  }

  private static String array(int elementId, String type) {
    return nullable(
        "{\"type\": \"array\", \"element-id\": %d, \"items\": %s}".formatted(elementId, type));
  }

  /** BigQuery lets an entry be null, and so Iceberg takes the map for a list. */
  private static String map(int keyId, String valueType, boolean asBigQuery) {
    String entry =
        record(
            "e" + keyId, List.of(field("key", keyId, INT), field("value", keyId + 1, valueType)));
    return nullable(
        "{\"type\": \"array\", \"logicalType\": \"map\", \"items\": %s}"
            .formatted(asBigQuery ? nullable(entry) : entry));
  }

  private static byte[] littleEndian(long number) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(number).array();
  }
}
