package dev.tarn.e2e.clouds;

import static dev.tarn.e2e.clouds.Blobs.ALL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import dev.tarn.e2e.clouds.Blobs.Blob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.iceberg.util.ByteBuffers;

/** One bucket by Cloud Storage's JSON API, and a token server that asks no questions. */
public final class FakeGcs extends FakeCloud {
  public static final String ROOT = "gs://lake";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern OBJECT =
      Pattern.compile(
          "(?:/download)?/storage/v1/b/lake/o/(.+?)(?:/(copyTo|rewriteTo|moveTo)(?:/b/lake)?/o/(.+))?");
  private static final Pattern IN_BATCH = Pattern.compile("(?m)^(GET|POST|DELETE) (\\S+) HTTP");
  private static final Map<Integer, String> REASONS =
      Map.of(403, "forbidden", 404, "notFound", 412, "conditionNotMet", 503, "backendError");

  private final Map<String, Upload> uploads = new HashMap<>();

  private record Upload(String name, Request start, ByteArrayOutputStream bytes) {}

  public FakeGcs() throws IOException {}

  @Override
  Reply answer(Request request) throws IOException {
    Matcher object = OBJECT.matcher(request.uri().getPath());
    if (object.matches()) {
      return onObject(object, request);
    }
    return switch (request.uri().getPath()) {
      case "/token" ->
          Reply.of(
              200, JSON.createObjectNode().put("access_token", "test").put("expires_in", 3600));
      case "/storage/v1/b/lake" ->
          Reply.of(
              200,
              JSON.createObjectNode()
                  .put("name", "lake")
                  .put("timeCreated", Instant.EPOCH.toString())
                  .put("updated", Instant.EPOCH.toString()));
      case "/storage/v1/b/lake/o" -> list(request);
      case "/upload/storage/v1/b/lake/o" -> upload(request);
      case "/batch/storage/v1" -> batch(request);
      default -> notUnderstood(request);
    };
  }

  private Reply onObject(Matcher path, Request request) {
    String location = ROOT + "/" + path.group(1);
    int fault = faultOf(request.method(), location);
    Blob blob = ALL.get(location);
    if (fault != 0 || blob == null) {
      return error(fault == 0 ? 404 : fault);
    }
    if (path.group(2) != null) {
      Reply copy = write(path.group(3), blob.bytes(), request);
      if (copy.status() == 200 && path.group(2).equals("moveTo")) {
        ALL.remove(location);
      }
      return copy.status() == 200 && path.group(2).equals("rewriteTo")
          ? Reply.of(
              200,
              JSON.createObjectNode().put("done", true).set("resource", describe(path.group(3))))
          : copy;
    }
    if (!holds(request, blob)) {
      return error(412);
    }
    if (request.method().equals("DELETE")) {
      ALL.remove(location);
      return Reply.of(204);
    }
    return request.query("alt").equals("media")
        ? range(blob.bytes(), request.header("Range")).with("x-goog-generation", blob.generation())
        : Reply.of(200, describe(path.group(1)));
  }

  private Reply upload(Request request) throws IOException {
    Upload upload = uploads.get(request.query("upload_id"));
    if (upload != null) {
      upload.bytes.writeBytes(request.body());
      return request.header("Content-Range").endsWith("/*")
          ? Reply.of(308).with("Range", "bytes=0-" + (upload.bytes.size() - 1))
          : write(upload.name, upload.bytes.toByteArray(), upload.start);
    }
    if (request.query("uploadType").equals("resumable")) {
      String id = UUID.randomUUID().toString();
      String name = JSON.readTree(request.body()).path("name").asText(request.query("name"));
      uploads.put(id, new Upload(name, request, new ByteArrayOutputStream()));
      return Reply.of(200)
          .with(
              "Location",
              "http://%s%s?upload_id=%s".formatted(address(), request.uri().getPath(), id));
    }
    String boundary =
        request.header("Content-Type").replaceFirst(".*boundary=", "").replace("\"", "");
    String[] parts =
        ("\r\n" + new String(request.body(), ISO_8859_1)).split("\r\n--" + boundary, -1);
    return write(JSON.readTree(bodyOf(parts[1])).get("name").asText(), bodyOf(parts[2]), request);
  }

  private static byte[] bodyOf(String part) {
    return part.substring(part.indexOf("\r\n\r\n") + 4).getBytes(ISO_8859_1);
  }

  private Reply write(String name, byte[] bytes, Request request) {
    if (!holds(request, ALL.get(ROOT + "/" + name))) {
      return error(412);
    }
    Blobs.put(ROOT + "/" + name, bytes);
    return Reply.of(200, describe(name));
  }

  private static boolean holds(Request request, Blob blob) {
    String wanted = request.query("ifGenerationMatch");
    return wanted.isEmpty() || Long.parseLong(wanted) == (blob == null ? 0 : blob.generation());
  }

  private static Reply list(Request request) {
    String prefix = request.query("prefix");
    ObjectNode answer = JSON.createObjectNode();
    ArrayNode items = answer.putArray("items");
    Set<String> folders = new TreeSet<>();
    for (String location : Blobs.startingWith(ROOT + "/" + prefix)) {
      String name = location.substring(ROOT.length() + 1);
      int slash = request.query("delimiter").isEmpty() ? -1 : name.indexOf('/', prefix.length());
      if (slash >= 0) {
        folders.add(name.substring(0, slash + 1));
      }
      if (slash < 0
          || (slash == name.length() - 1
              && request.query("includeTrailingDelimiter").equals("true"))) {
        items.add(describe(name));
      }
    }
    folders.forEach(answer.putArray("prefixes")::add);
    return Reply.of(200, answer);
  }

  private Reply batch(Request request) throws IOException {
    StringBuilder parts = new StringBuilder();
    Matcher inner = IN_BATCH.matcher(new String(request.body(), UTF_8));
    while (inner.find()) {
      Reply reply =
          answer(
              new Request(
                  inner.group(1),
                  URI.create(inner.group(2)),
                  new Headers(),
                  ByteBuffer.allocate(0)));
      parts.append(
          "--part\r\nContent-Type: application/http\r\n\r\nHTTP/1.1 %d Answer\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s\r\n"
              .formatted(
                  reply.status(),
                  reply.body().capacity(),
                  new String(ByteBuffers.toByteArray(reply.body()), UTF_8)));
    }
    return Reply.of(200)
        .with("Content-Type", "multipart/mixed; boundary=part")
        .with(parts + "--part--\r\n");
  }

  private static ObjectNode describe(String name) {
    Blob blob = ALL.get(ROOT + "/" + name);
    CRC32C checksum = new CRC32C();
    checksum.update(blob.bytes());
    byte[] crc = ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array();
    String time = Instant.ofEpochMilli(blob.modified()).toString();
    return JSON.createObjectNode()
        .put("bucket", "lake")
        .put("name", name)
        .put("size", String.valueOf(blob.bytes().length))
        .put("generation", String.valueOf(blob.generation()))
        .put("metageneration", "1")
        .put("crc32c", Base64.getEncoder().encodeToString(crc))
        .put("timeCreated", time)
        .put("updated", time);
  }

  private static Reply error(int status) {
    ObjectNode body = JSON.createObjectNode();
    body.putObject("error")
        .put("code", status)
        .put("message", "No.")
        .putArray("errors")
        .addObject()
        .put("domain", "global")
        .put("reason", REASONS.get(status));
    return Reply.of(status, body);
  }
}
