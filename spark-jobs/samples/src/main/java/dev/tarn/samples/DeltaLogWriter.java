package dev.tarn.samples;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * Writes commits straight into a Delta log. Spark takes a second for each, and cannot date one in
 * the past.
 */
public final class DeltaLogWriter {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  /** A data file, by its path in the table. */
  public record DataFile(String path, long bytes, long rows) {}

  /** Who makes a commit. */
  public record Author(String user, String cluster) {}

  private final Path table;
  private final String schema;
  private long version;

  /** Goes on where the table's log ends. The schema is Spark's JSON form. */
  public DeltaLogWriter(Path table, String schema) {
    this.table = table;
    this.schema = schema;
    while (Files.exists(file())) {
      version++;
    }
  }

  /** The version that the next commit gets. */
  public long version() {
    return version;
  }

  public void commit(Instant time, Author author, List<DataFile> added, List<DataFile> removed) {
    long millis = time.toEpochMilli();
    ArrayNode actions = JSON.arrayNode();
    ObjectNode info =
        actions
            .addObject()
            .putObject("commitInfo")
            .put("timestamp", millis)
            .put("operation", "WRITE")
            .put("userName", author.user())
            .put("clusterId", author.cluster())
            .put("engineInfo", "Tarn samples");
    info.putObject("operationParameters").put("mode", removed.isEmpty() ? "Append" : "Overwrite");
    info.putObject("operationMetrics")
        .put("numFiles", String.valueOf(added.size()))
        .put("numOutputRows", String.valueOf(added.stream().mapToLong(DataFile::rows).sum()));
    if (version == 0) {
      begin(actions, millis);
    }
    removed.forEach(file -> action(actions, "remove", file).put("deletionTimestamp", millis));
    added.forEach(
        file ->
            action(actions, "add", file)
                .put("modificationTime", millis)
                .put("stats", "{\"numRecords\":" + file.rows() + "}"));
    List<String> lines = new ArrayList<>();
    actions.forEach(action -> lines.add(action.toString()));
    try {
      Path draft = Files.createDirectories(table.resolve("_delta_log")).resolve(".draft");
      Files.move(Files.write(draft, lines), file());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    version++;
  }

  private void begin(ArrayNode actions, long millis) {
    ObjectNode protocol =
        actions
            .addObject()
            .putObject("protocol")
            .put("minReaderVersion", 3)
            .put("minWriterVersion", 7);
    protocol.putArray("readerFeatures").add("deletionVectors");
    protocol.putArray("writerFeatures").add("deletionVectors");
    ObjectNode metadata =
        actions
            .addObject()
            .putObject("metaData")
            .put("id", UUID.randomUUID().toString())
            .put("schemaString", schema)
            .put("createdTime", millis);
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.putArray("partitionColumns");
    metadata.putObject("configuration").put("delta.enableDeletionVectors", "true");
  }

  private static ObjectNode action(ArrayNode actions, String kind, DataFile file) {
    ObjectNode action =
        actions
            .addObject()
            .putObject(kind)
            .put("path", file.path())
            .put("size", file.bytes())
            .put("dataChange", true);
    action.putObject("partitionValues");
    return action;
  }

  private Path file() {
    return table.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }
}
