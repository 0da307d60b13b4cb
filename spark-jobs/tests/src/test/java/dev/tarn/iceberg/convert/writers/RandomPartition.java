package dev.tarn.iceberg.convert.writers;

import static dev.tarn.iceberg.convert.writers.RandomColumn.bigEndian;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * A partition field, and the values of its column.
 *
 * @param parquet the column's type in a file, with "%s" for its name
 * @param avro the types that writers give the field in a manifest
 */
record RandomPartition(
    String type, String transform, String parquet, List<String> avro, List<Sample> samples) {
  /** A column's value as it is written and as Spark shows it, and its partition's. */
  record Sample(Object written, String shown, Object partition) {
    static final Sample NULL = new Sample(null, "null", null);
  }

  private static final String TEXT = "binary %s (STRING)";
  private static final String MICROS = "int64 %s (TIMESTAMP(MICROS, true))";
  private static final String DATE = "{\"type\": \"int\", \"logicalType\": \"date\"}";
  private static final String FIXED = "{\"type\": \"fixed\", \"name\": \"f\", \"size\": %d%s}";
  private static final String DECIMAL =
      ", \"logicalType\": \"decimal\", \"precision\": 9, \"scale\": 2";
  private static final byte[] UUID = HexFormat.of().parseHex("f0000000000000000000000000000001");

  static final List<RandomPartition> ALL =
      List.of(
          identity("boolean", "boolean %s", plain("boolean"), same(true), same(false)),
          identity("int", "int32 %s", plain("int", "long"), same(-1), same(Integer.MAX_VALUE)),
          identity("long", "int64 %s", plain("long", "int"), same(-1L), same(7L)),
          identity("float", "float %s", plain("float"), same(Float.NaN), same(-0f), same(1.5f)),
          identity(
              "double",
              "double %s",
              plain("double", "float"),
              same(Double.NaN),
              same(Double.NEGATIVE_INFINITY),
              same(1.5)),
          identity(
              "string",
              TEXT,
              plain("string"),
              Stream.of("", "null", "a/b", "..", "a=b c%20+é:*", "長".repeat(120))
                  .map(RandomPartition::same)
                  .toArray(Sample[]::new)),
          identity("binary", "binary %s", plain("bytes"), bytes(""), bytes("???")),
          // Iceberg's Java library stores a length before a fixed value, and reads no other form.
          identity("fixed[3]", "fixed_len_byte_array(3) %s", plain("bytes"), bytes("a/c")),
          identity(
              "uuid",
              "fixed_len_byte_array(16) %s (UUID)",
              List.of(FIXED.formatted(16, ", \"logicalType\": \"uuid\"")),
              new Sample(UUID, "f0000000-0000-0000-0000-000000000001", UUID)),
          identity(
              "decimal(9, 2)",
              "int32 %s (DECIMAL(9, 2))",
              List.of(FIXED.formatted(4, DECIMAL), "{\"type\": \"bytes\"%s}".formatted(DECIMAL)),
              new Sample(-125, "-1.25", bigEndian(-125, 4)),
              new Sample(0, "0.00", bigEndian(0, 4))),
          identity(
              "date",
              "int32 %s (DATE)",
              List.of(DATE, "\"int\""),
              new Sample(-1, "1969-12-31", -1),
              new Sample(2_932_896, "9999-12-31", 2_932_896)),
          identity(
              "timestamptz",
              MICROS,
              List.of(
                  "\"long\"",
                  "{\"type\": \"long\", \"logicalType\": \"timestamp-micros\"}",
                  "{\"type\": \"long\", \"logicalType\": \"timestamp-micros\", \"adjust-to-utc\": true}"),
              new Sample(-1L, "1969-12-31 23:59:59.999999", -1L)),
          identity(
              "timestamp",
              "int64 %s (TIMESTAMP(MICROS, false))",
              List.of("{\"type\": \"long\", \"logicalType\": \"timestamp-millis\"}"),
              new Sample(1_000_000L, "1970-01-01 00:00:01", 1000L)),
          new RandomPartition(
              "timestamptz",
              "day",
              MICROS,
              List.of(DATE, "\"int\"", "\"long\""),
              List.of(new Sample(-1L, "1969-12-31 23:59:59.999999", -1))),
          new RandomPartition(
              "timestamptz",
              "hour",
              MICROS,
              plain("int", "long"),
              List.of(new Sample(3_600_000_000L, "1970-01-01 01:00:00", 1))),
          new RandomPartition(
              "date",
              "month",
              "int32 %s (DATE)",
              plain("int"),
              List.of(new Sample(31, "1970-02-01", 1))),
          new RandomPartition(
              "long",
              "bucket[1]",
              "int64 %s",
              plain("int", "long"),
              List.of(new Sample(5L, "5", 0))),
          new RandomPartition(
              "string",
              "truncate[2]",
              TEXT,
              plain("string"),
              List.of(new Sample("a/b", "a/b", "a/"))),
          new RandomPartition(
              "long",
              "truncate[10]",
              "int64 %s",
              plain("long", "int"),
              List.of(new Sample(-1L, "-1", -10L))),
          new RandomPartition(
              "string", "void", TEXT, plain("string", "int"), List.of(new Sample("a", "a", null))),
          new RandomPartition(
              "long",
              "zorder",
              "int64 %s",
              plain("int", "string"),
              List.of(new Sample(1L, "1", 1), new Sample(2L, "2", 2))));

  private static RandomPartition identity(
      String type, String parquet, List<String> avro, Sample... samples) {
    return new RandomPartition(type, "identity", parquet, avro, List.of(samples));
  }

  private static List<String> plain(String... types) {
    return Stream.of(types).map(type -> '"' + type + '"').toList();
  }

  private static Sample same(Object value) {
    return new Sample(value, value.toString(), value);
  }

  private static Sample bytes(String text) {
    return new Sample(text, text, text.getBytes(UTF_8));
  }
}
