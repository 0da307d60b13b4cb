package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The few routes of an API server that the service calls. Tests play the kubelet. The namespace
 * "locked" takes no Secret.
 */
public final class FakeKubernetes {
  public static final Map<String, JsonNode> PODS = new ConcurrentHashMap<>();
  public static final Map<String, JsonNode> SECRETS = new ConcurrentHashMap<>();
  public static final Map<String, String> LOGS = new ConcurrentHashMap<>();
  public static final int PORT = start();

  private FakeKubernetes() {}

  /** Adds or replaces a pod. Single quotes in the status stand for double ones. */
  public static void pod(String name, String role, Object driverId, String status) {
    PODS.put(
        name,
        JsonMapper.shared()
            .readTree(
                """
                {'apiVersion': 'v1', 'kind': 'Pod', 'spec': {'containers': [{'name': 'spark'}]}, 'status': {%s},
                 'metadata': {'name': '%s', 'namespace': 'jobs', 'uid': '%2$s', 'creationTimestamp': '2020-01-01T00:00:00Z',
                              'labels': {'spark-role': '%s', 'spark-app-selector': 'a', 'tarn-driver-id': '%s'}}}"""
                    .formatted(status, name, role, driverId)
                    .replace('\'', '"')));
  }

  private static void answer(HttpExchange exchange) throws IOException {
    // /api/v1/namespaces/<namespace>/<kind>/<name>/log
    List<String> path = List.of(exchange.getRequestURI().getPath().split("/", -1));
    String name = path.size() > 6 ? path.get(6) : "";
    String method = exchange.getRequestMethod();
    Map<String, JsonNode> objects =
        Map.of("pods", PODS, "secrets", SECRETS)
            .getOrDefault(path.get(5), new ConcurrentHashMap<>());
    if (method.equals("POST") && path.get(4).equals("locked")) {
      send(
          exchange,
          403,
          Map.of(
              "kind",
              "Status",
              "apiVersion",
              "v1",
              "code",
              403,
              "message",
              "secrets is forbidden"));
    } else if (method.equals("POST")) {
      JsonNode object = JsonMapper.shared().readTree(exchange.getRequestBody());
      objects.put(object.at("/metadata/name").asString(), object);
      send(exchange, 201, object);
    } else if (path.size() > 7) {
      send(exchange, 200, LOGS.getOrDefault(name, ""));
    } else if (name.isEmpty()) {
      String query = exchange.getRequestURI().getQuery();
      send(
          exchange,
          200,
          Map.of(
              "items",
              objects.values().stream()
                  .filter(
                      object ->
                          query.contains(object.at("/metadata/labels/tarn-driver-id").asString()))
                  .toList()));
    } else {
      JsonNode object = method.equals("DELETE") ? objects.remove(name) : objects.get(name);
      send(
          exchange,
          object == null ? 404 : 200,
          object == null ? Map.of("kind", "Status", "apiVersion", "v1", "code", 404) : object);
    }
  }

  private static void send(HttpExchange exchange, int status, Object body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange
          .getResponseBody()
          .write(
              body instanceof String text
                  ? text.getBytes(UTF_8)
                  : JsonMapper.shared().writeValueAsBytes(body));
    }
  }

  private static int start() {
    try {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext("/api/v1/namespaces/", FakeKubernetes::answer);
      // YARN's client is sent here too, and waits for an answer that never comes.
      SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor();
      threads.setDaemon(true);
      server.setExecutor(threads);
      server.start();
      return server.getAddress().getPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
