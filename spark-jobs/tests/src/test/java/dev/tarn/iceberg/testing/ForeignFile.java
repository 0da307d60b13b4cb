package dev.tarn.iceberg.testing;

import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.Group;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetWriter;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.iceberg.shaded.org.apache.parquet.io.LocalOutputFile;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageTypeParser;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;

/** A file that Iceberg did not write for the table that is given it. */
public record ForeignFile(Path path, long rows) {
  /**
   * Written by Parquet's own writer. A row, like any group, is the list of its fields' values, and
   * the value of a repeated field is a list too.
   */
  public static ForeignFile parquet(String fields, List<?>... rows) {
    return parquet(SharedSpark.folder("foreign").resolve("foreign.parquet"), fields, List.of(rows));
  }

  public static ForeignFile parquet(Path path, String fields, List<? extends List<?>> rows) {
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(schema).build()) {
      for (List<?> row : rows) {
        Group group = new SimpleGroup(schema);
        fill(group, row);
        writer.write(group);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new ForeignFile(path, rows.size());
  }

  /** The one data file of a table. */
  public static ForeignFile of(Table table) {
    var file = Contents.files(table).get(0).file();
    return new ForeignFile(Path.of(file.location().replaceFirst("^file:", "")), file.recordCount());
  }

  public String location() {
    return "file:" + path;
  }

  public DataFiles.Builder entry(PartitionSpec spec) {
    return DataFiles.builder(spec)
        .withPath(location())
        .withFileSizeInBytes(path.toFile().length())
        .withRecordCount(rows);
  }

  public ForeignFile appendTo(Table table) {
    table.newAppend().appendFile(entry(table.spec()).build()).commit();
    return this;
  }

  /** Commits it as an equality delete on these field ids or, with none, as a position delete. */
  public ForeignFile deleteFrom(Table table, int... key) {
    ForeignWriter writer = new ForeignWriter(table);
    FileMetadata.Builder entry =
        FileMetadata.deleteFileBuilder(writer.unpartitioned())
            .withPath(location())
            .withFileSizeInBytes(path.toFile().length())
            .withRecordCount(rows);
    writer.commit(
        (key.length == 0 ? entry.ofPositionDeletes() : entry.ofEqualityDeletes(key)).build());
    return this;
  }

  private static void fill(Group group, List<?> values) {
    for (int field = 0; field < values.size(); field++) {
      Object value = values.get(field);
      if (group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
        for (Object element : (List<?>) value) {
          add(group, field, element);
        }
      } else if (value != null) {
        add(group, field, value);
      }
    }
  }

  private static void add(Group group, int field, Object value) {
    if (value instanceof List<?> fields) {
      fill(group.addGroup(field), fields);
    } else if (value instanceof Integer number) {
      group.add(field, number.intValue());
    } else if (value instanceof Long number) {
      group.add(field, number.longValue());
    } else if (value instanceof Boolean flag) {
      group.add(field, flag.booleanValue());
    } else if (value instanceof Float number) {
      group.add(field, number.floatValue());
    } else if (value instanceof Double number) {
      group.add(field, number.doubleValue());
    } else if (value instanceof byte[] bytes) {
      group.add(field, Binary.fromConstantByteArray(bytes));
    } else {
      group.add(field, (String) value);
    }
  }
}
