package dev.tarn.e2e.clouds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.util.ByteBuffers;

/**
 * A storage service on loopback, with as much of its API as the real clients use. It answers one
 * request at a time, and checks no signature.
 */
public abstract class FakeCloud implements AutoCloseable {
  /** The requests that it did not understand. */
  public final List<String> unknown = new CopyOnWriteArrayList<>();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile Fault fault;

  private record Fault(String methods, String locations, int status) {}

  record Request(String method, URI uri, Headers headers, ByteBuffer content) {
    byte[] body() {
      return ByteBuffers.toByteArray(content);
    }

    /** Returns "" if it is absent. */
    String query(String name) {
      return Arrays.stream(String.valueOf(uri.getRawQuery()).split("&"))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
          .findFirst()
          .orElse("");
    }

    String header(String name) {
      return headers.containsKey(name) ? headers.getFirst(name) : "";
    }
  }

  record Reply(int status, Map<String, String> headers, ByteBuffer body) {
    Reply(int status, Map<String, String> headers, byte[] body) {
      this(status, headers, ByteBuffer.wrap(body));
    }

    static Reply of(int status) {
      return new Reply(status, new HashMap<>(), new byte[0]);
    }

    static Reply of(int status, JsonNode json) {
      return of(status).with("Content-Type", "application/json").with(json.toString());
    }

    Reply with(String header, Object value) {
      headers.put(header, value.toString());
      return this;
    }

    Reply with(String text) {
      return new Reply(status, headers, text.getBytes(UTF_8));
    }
  }

  FakeCloud() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  public String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  /** While the action runs, requests get this status if their method and location match. */
  public <T> T answering(int status, String methods, String locations, Callable<T> action)
      throws Exception {
    fault = new Fault(methods, locations, status);
    try {
      return action.call();
    } finally {
      fault = null;
    }
  }

  abstract Reply answer(Request request) throws IOException;

  /** Returns 0 if the request is to be served. */
  int faultOf(String method, String location) {
    Fault now = fault;
    return now != null && method.matches(now.methods) && location.matches(now.locations)
        ? now.status
        : 0;
  }

  /** The loser of a race sees the winner's file once its own write is refused. */
  void showWinner(String location) {
    if (faultOf("HEAD", location) == 404) {
      fault = null;
    }
  }

  Reply notUnderstood(Request request) {
    unknown.add(request.method + " " + request.uri);
    return Reply.of(400);
  }

  static Reply range(byte[] bytes, String range) {
    if (range.isEmpty()) {
      return new Reply(200, new HashMap<>(), bytes);
    }
    String[] ends = range.substring("bytes=".length()).split("-", 2);
    int first = Integer.parseInt(ends[0]);
    int end =
        (int) Math.min(bytes.length, !ends[1].isEmpty() ? Long.parseLong(ends[1]) + 1 : 1L << 31);
    return first >= bytes.length
        ? Reply.of(416).with("Content-Range", "bytes */" + bytes.length)
        : new Reply(206, new HashMap<>(), Arrays.copyOfRange(bytes, first, end))
            .with("Content-Range", "bytes %d-%d/%d".formatted(first, end - 1, bytes.length));
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Headers headers = exchange.getRequestHeaders();
      InputStream body = exchange.getRequestBody();
      String method = headers.getFirst("X-HTTP-Method-Override");
      Request request =
          new Request(
              method == null ? exchange.getRequestMethod() : method,
              exchange.getRequestURI(),
              headers,
              ByteBuffer.wrap(
                  ("gzip".equals(headers.getFirst("Content-Encoding"))
                          ? new GZIPInputStream(body)
                          : body)
                      .readAllBytes()));
      Reply reply;
      synchronized (this) {
        try {
          reply = answer(request);
        } catch (RuntimeException e) {
          unknown.add(e.toString());
          reply = notUnderstood(request);
        }
      }
      reply.headers.forEach(exchange.getResponseHeaders()::set);
      boolean hasBody = reply.body.capacity() > 0 && !request.method.equals("HEAD");
      exchange.sendResponseHeaders(reply.status, hasBody ? reply.body.capacity() : -1);
      if (hasBody) {
        exchange.getResponseBody().write(ByteBuffers.toByteArray(reply.body));
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
