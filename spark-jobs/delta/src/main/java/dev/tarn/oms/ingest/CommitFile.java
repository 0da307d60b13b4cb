package dev.tarn.oms.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** A JSON file of a Delta log. It throws only for errors that would make a snapshot wrong. */
final class CommitFile implements Actions {
  private static final JsonMapper JSON =
      new JsonMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private final byte[] bytes;
  private final JsonParser parser;
  private @Nullable JsonNode first;
  private long count;

  CommitFile(byte[] bytes) throws IOException {
    this.bytes = bytes;
    // As text, in which bytes that are not UTF-8 are replaced, as they are for Delta.
    parser = JSON.createParser(new String(bytes, UTF_8));
  }

  static long fingerprint(byte[] bytes) {
    return ByteBuffer.wrap(DigestUtils.sha256(bytes)).getLong() & Long.MAX_VALUE;
  }

  /**
   * The in-commit timestamp, else that of commitInfo, else the file's. Call it before {@link
   * #next}.
   */
  long timestamp(long modified) throws IOException {
    first = read();
    JsonNode action = first;
    if (action != null && !action.path("commitInfo").isObject()) {
      try (Actions again = new CommitFile(bytes)) {
        do {
          action = again.next();
        } while (action != null && !action.path("commitInfo").isObject());
      }
    }
    if (action == null) {
      return modified;
    }
    return timeOf(action.path("commitInfo"), modified);
  }

  static long timeOf(JsonNode info, long modified) {
    Long inCommit = ActionRows.millis(info.path("inCommitTimestamp"));
    return inCommit != null
        ? inCommit
        : requireNonNullElse(ActionRows.millis(info.path("timestamp")), modified);
  }

  @Override
  public @Nullable JsonNode next() throws IOException {
    JsonNode action = first == null ? read() : first;
    first = null;
    return action;
  }

  private @Nullable JsonNode read() throws IOException {
    if (parser.nextToken() == null) {
      if (count == 0) {
        throw new JsonParseException(parser, "the file is empty");
      }
      return null;
    }
    count++;
    JsonNode action = JSON.readTree(parser);
    if (!action.isObject()) {
      throw new JsonParseException(parser, "action " + count + " is not a JSON object");
    }
    for (String kind : List.of("add", "remove")) {
      if (action.hasNonNull(kind) && !action.get(kind).path("path").isTextual()) {
        throw new JsonParseException(
            parser, "the " + kind + " in action " + count + " has no path");
      }
    }
    return action;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
