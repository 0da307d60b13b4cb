package dev.tarn.e2e.clouds;

import static dev.tarn.e2e.clouds.Blobs.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.e2e.clouds.Blobs.Blob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** One container of an account with a hierarchical namespace, by the Data Lake and the Blob API. */
public final class FakeAzure extends FakeCloud {
  public static final String HOST = "tarn.dfs.invalid";
  public static final String ROOT = "abfs://lake@" + HOST;

  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
          .withZone(ZoneOffset.UTC);
  private static final Map<Integer, String> FAULTS =
      Map.of(403, "AuthorizationPermissionMismatch", 404, "PathNotFound", 503, "ServerBusy");

  /** By location and position, what was appended and is not yet flushed. */
  private final Map<String, TreeMap<Long, byte[]>> appended = new HashMap<>();

  public FakeAzure() throws IOException {}

  @Override
  Reply answer(Request request) {
    String location = locationOf(request.uri().getPath().replaceFirst("^/[^/]+", ""));
    int fault = faultOf(request.method(), location);
    if (fault != 0) {
      return error(fault, FAULTS.get(fault));
    }
    if (request.query("resource").equals("filesystem") && request.method().equals("GET")) {
      return list(locationOf("/lake/" + request.query("directory")), request);
    }
    if (request.method().equals("PUT")) {
      return put(location, request);
    }
    Blob blob = location.equals(ROOT) ? Blob.of(new byte[0], true) : ALL.get(location);
    if (blob == null) {
      // Only the Blob API's client takes XML.
      return error(
          404,
          request.header("Accept").equals("application/xml") ? "BlobNotFound" : "PathNotFound");
    }
    return switch (request.method()) {
      case "HEAD" -> described(Reply.of(200), blob).with("Content-Length", blob.bytes().length);
      case "GET" ->
          described(
              range(blob.bytes(), request.header("x-ms-range") + request.header("Range")), blob);
      case "PATCH" -> append(location, blob, request);
      case "DELETE" -> delete(location, request);
      default -> notUnderstood(request);
    };
  }

  private Reply put(String location, Request request) {
    String source = request.header("x-ms-rename-source");
    boolean isFolder = request.query("resource").equals("directory");
    if (source.isEmpty()
        && request.query("resource").isEmpty()
        && !request.query("comp").isEmpty()) {
      return notUnderstood(request);
    }
    if (ALL.containsKey(location) && request.header("If-None-Match").equals("*")) {
      showWinner(location);
      return error(409, "PathAlreadyExists");
    }
    if (source.isEmpty()) {
      appended.remove(location);
      Blobs.put(location, Blob.of(request.body(), isFolder));
    } else {
      String from = locationOf(URLDecoder.decode(source, UTF_8));
      if (!ALL.containsKey(from)) {
        return error(404, "SourcePathNotFound");
      }
      ALL.put(location, ALL.remove(from));
      Blobs.startingWith(from + "/")
          .forEach(child -> ALL.put(location + child.substring(from.length()), ALL.remove(child)));
    }
    return described(Reply.of(201), ALL.get(location));
  }

  private Reply append(String location, Blob blob, Request request) {
    TreeMap<Long, byte[]> parts = appended.computeIfAbsent(location, key -> new TreeMap<>());
    if (request.query("action").equals("append")) {
      parts.put(Long.valueOf(request.query("position")), request.body());
      return Reply.of(202);
    }
    if (!request.query("action").equals("flush")) {
      return notUnderstood(request);
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.writeBytes(blob.bytes());
    appended.remove(location).values().forEach(all::writeBytes);
    Blobs.put(location, all.toByteArray());
    return described(Reply.of(200), ALL.get(location));
  }

  private static Reply delete(String location, Request request) {
    List<String> children = Blobs.startingWith(location + "/");
    if (!children.isEmpty() && !request.query("recursive").equals("true")) {
      return error(409, "DirectoryNotEmpty");
    }
    children.forEach(ALL::remove);
    ALL.remove(location);
    return Reply.of(200);
  }

  /** The names are paths within the container. */
  private static Reply list(String folder, Request request) {
    Blob self = ALL.get(folder);
    if (self == null && !folder.equals(ROOT)) {
      return error(404, "PathNotFound");
    }
    ObjectNode answer = JsonNodeFactory.instance.objectNode();
    ArrayNode paths = answer.putArray("paths");
    for (String location :
        self == null || self.isFolder() ? Blobs.startingWith(folder + "/") : List.of(folder)) {
      Blob blob = ALL.get(location);
      if (request.query("recursive").equals("true")
          || location.indexOf('/', folder.length() + 1) < 0) {
        paths
            .addObject()
            .put("name", location.substring(ROOT.length() + 1))
            .put("isDirectory", String.valueOf(blob.isFolder()))
            .put("contentLength", String.valueOf(blob.bytes().length))
            .put("lastModified", DATE.format(Instant.ofEpochMilli(blob.modified())))
            .put("creationTime", "133000000000000000")
            .put("etag", "0x" + blob.generation())
            .put("owner", "tarn")
            .put("group", "tarn")
            .put("permissions", "rwxr-x---");
      }
    }
    return Reply.of(200, answer);
  }

  private static Reply described(Reply reply, Blob blob) {
    return reply
        .with("ETag", "\"0x" + blob.generation() + "\"")
        .with("Last-Modified", DATE.format(Instant.ofEpochMilli(blob.modified())))
        .with("x-ms-resource-type", blob.isFolder() ? "directory" : "file")
        .with("x-ms-blob-type", "BlockBlob")
        .with("x-ms-request-server-encrypted", true)
        .with("x-ms-owner", "tarn")
        .with("x-ms-group", "tarn")
        .with("x-ms-permissions", "rwxr-x---");
  }

  private static Reply error(int status, String code) {
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    body.putObject("error").put("code", code).put("message", "No.");
    return Reply.of(status, body).with("x-ms-error-code", code);
  }

  private static String locationOf(String path) {
    return ROOT + path.replaceFirst("^/lake", "").replaceAll("/+", "/").replaceFirst("/$", "");
  }
}
