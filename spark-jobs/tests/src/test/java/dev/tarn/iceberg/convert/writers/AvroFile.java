package dev.tarn.iceberg.convert.writers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;

/** Writes maps as Avro records, with each value in the type that the schema gives it. */
final class AvroFile {
  private AvroFile() {}

  static String field(String name, int id, String type) {
    return "{\"name\": \"%s\", \"field-id\": %d, \"type\": %s}".formatted(name, id, type);
  }

  static String record(String name, List<String> fields) {
    return fields.stream()
        .collect(
            joining(
                ", ",
                "{\"type\": \"record\", \"name\": \"%s\", \"fields\": [".formatted(name),
                "]}"));
  }

  static String nullable(String type) {
    return "[\"null\", " + type + "]";
  }

  static Path write(Path path, String type, List<? extends Map<String, ?>> records)
      throws IOException {
    Schema schema = new Schema.Parser().parse(type);
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.create(schema, path.toFile());
      for (Map<String, ?> record : records) {
        writer.append(as(schema, record));
      }
    }
    return path;
  }

  private static Object as(Schema type, Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.getType()) {
      case UNION -> as(type.getTypes().get(1), value);
      case RECORD -> {
        GenericData.Record record = new GenericData.Record(type);
        type.getFields()
            .forEach(
                field ->
                    record.put(
                        field.pos(), as(field.schema(), ((Map<?, ?>) value).get(field.name()))));
        yield record;
      }
      case ARRAY -> ((List<?>) value).stream().map(one -> as(type.getElementType(), one)).toList();
      case INT -> ((Number) value).intValue();
      case LONG -> ((Number) value).longValue();
      case FLOAT -> ((Number) value).floatValue();
      case STRING -> value.toString();
      case BYTES ->
          ByteBuffer.wrap(value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
      case FIXED -> new GenericData.Fixed(type, (byte[]) value);
      default -> value;
    };
  }
}
