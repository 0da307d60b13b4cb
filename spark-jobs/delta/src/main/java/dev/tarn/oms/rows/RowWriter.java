package dev.tarn.oms.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.StructType;

/** Writes new data files of a store's table. Nothing lists them until they are committed. */
public final class RowWriter implements AutoCloseable {
  private static final long FILE_SIZE = 128 << 20;
  private static final long ROW_GROUP_SIZE = 32 << 20;

  private final ParquetTable table;
  private final Configuration conf;
  private final int stored;
  private final Map<String, Open> open = new HashMap<>();
  private final List<AddFile> written = new ArrayList<>();

  private record Open(String name, ParquetWriter<InternalRow> writer, FileStats.Collector stats) {}

  RowWriter(ParquetTable table) {
    this.table = table;
    this.conf = table.settings();
    this.stored = table.physical().size() - (table.partitioned() ? 1 : 0);
    ParquetWriteSupport.setSchema(
        new StructType(Arrays.copyOf(table.physical().fields(), stored)), conf);
  }

  public void write(InternalRow row) {
    String partition = table.partitioned() ? String.valueOf(row.getBoolean(stored)) : "";
    try {
      Open file = open.get(partition);
      if (file == null) {
        file = start(partition);
        open.put(partition, file);
      }
      file.writer().write(table.partitioned() ? withoutPartition(row) : row);
      if (file.stats().add(row) % 1000 == 0 && file.writer().getDataSize() > FILE_SIZE) {
        end(partition);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private InternalRow withoutPartition(InternalRow row) {
    Object[] values = new Object[stored];
    Arrays.setAll(
        values,
        column ->
            row.isNullAt(column)
                ? null
                : row.get(column, table.columns().fields()[column].dataType()));
    return new GenericInternalRow(values);
  }

  private Open start(String partition) throws IOException {
    String name =
        (table.partitioned() ? table.columns().fields()[stored].name() + "=" + partition + "/" : "")
            + "part-"
            + UUID.randomUUID()
            + ".snappy.parquet";
    return new Open(
        name,
        new Builder(HadoopOutputFile.fromPath(new Path(table.folder(), name), conf))
            .withConf(conf)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_SIZE)
            .build(),
        new FileStats.Collector(table));
  }

  private void end(String partition) throws IOException {
    Open file = requireNonNull(open.remove(partition));
    file.writer().close();
    Path path = new Path(table.folder(), file.name());
    FileStatus status = path.getFileSystem(conf).getFileStatus(path);
    // By JSON, since AddFile's constructor differs between versions of Delta.
    ObjectNode action = JsonNodeFactory.instance.objectNode();
    ObjectNode partitionValues =
        action
            .putObject("add")
            .put("path", file.name())
            .put("size", status.getLen())
            .put("modificationTime", status.getModificationTime())
            .put("dataChange", true)
            .put("stats", file.stats().json())
            .putObject("partitionValues");
    if (table.partitioned()) {
      partitionValues.put(table.physical().fields()[stored].name(), partition);
    }
    written.add((AddFile) Action.fromJson(action.toString()));
  }

  public static AddFile withoutDataChange(AddFile file) {
    try {
      JsonNode action = new JsonMapper().readTree(file.json());
      ((ObjectNode) action.get("add")).put("dataChange", false);
      return (AddFile) Action.fromJson(action.toString());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the files, and returns them. */
  public List<AddFile> finish() {
    close();
    return written;
  }

  @Override
  public void close() {
    try {
      for (String partition : List.copyOf(open.keySet())) {
        end(partition);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Builder extends ParquetWriter.Builder<InternalRow, Builder> {
    Builder(OutputFile file) {
      super(file);
    }

    @Override
    protected Builder self() {
      return this;
    }

    // Parquet 1.13 has no other form of this method.
    @SuppressWarnings("deprecation")
    @Override
    protected WriteSupport<InternalRow> getWriteSupport(Configuration conf) {
      return new ParquetWriteSupport();
    }
  }
}
