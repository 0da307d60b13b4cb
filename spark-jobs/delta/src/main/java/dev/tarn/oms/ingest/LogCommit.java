package dev.tarn.oms.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.oms.store.LogFolder;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * One commit file, read whole.
 *
 * @param modified the file's time
 */
public record LogCommit(List<JsonNode> actions, long modified) {
  private static final ObjectReader LINES = new JsonMapper().readerFor(JsonNode.class);

  public static LogCommit read(LogFolder log, LogFolder.Entry file) throws IOException {
    try (MappingIterator<JsonNode> lines = LINES.readValues(log.read(file.name()))) {
      return new LogCommit(lines.readAll(), file.modified());
    }
  }

  /** Its commitInfo, or a missing node. */
  public JsonNode info() {
    return ofKind("commitInfo").findFirst().orElse(MissingNode.getInstance());
  }

  /** As the store has it in {@code commit_ts}. */
  public Instant time() {
    return Instant.ofEpochMilli(CommitFile.timeOf(info(), modified));
  }

  public boolean makesCatalogManaged() {
    return ofKind("protocol")
        .flatMap(
            protocol -> StreamSupport.stream(protocol.path("writerFeatures").spliterator(), false))
        .map(JsonNode::asText)
        .anyMatch(CatalogManaged.FEATURES::contains);
  }

  private Stream<JsonNode> ofKind(String kind) {
    return actions.stream()
        .filter(action -> action.hasNonNull(kind))
        .map(action -> action.get(kind));
  }
}
