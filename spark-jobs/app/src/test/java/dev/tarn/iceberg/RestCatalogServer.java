package dev.tarn.iceberg;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.PropertyAccessor;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.PropertyNamingStrategies;

/**
 * Serves Iceberg's own REST handlers on loopback. Its test servlet cannot share a class path with
 * the Spark runtime jar, which relocates Jackson.
 */
final class RestCatalogServer {
  private static final Map<Class<?>, Integer> STATUS =
      Map.of(
          NoSuchTableException.class,
          404,
          NoSuchNamespaceException.class,
          404,
          AlreadyExistsException.class,
          409,
          CommitFailedException.class,
          409,
          ServiceUnavailableException.class,
          503,
          IllegalArgumentException.class,
          400);

  private static final AtomicInteger COMMITS_UNTIL_FAULT = new AtomicInteger();
  private static volatile int faultStatus;

  private final ObjectMapper json =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
  private final Catalog catalog;
  private final boolean confined;

  private RestCatalogServer(Catalog catalog, boolean confined) {
    this.catalog = catalog;
    this.confined = confined;
    RESTSerializers.registerAll(json);
  }

  /** Returns the server's URI. It runs until the JVM ends. */
  static String start(Catalog catalog, boolean confined) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/", new RestCatalogServer(catalog, confined)::answer);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Applies the n-th commit from now, and then answers as if it had failed. */
  static void misreport(int commit, int status) {
    faultStatus = status;
    COMMITS_UNTIL_FAULT.set(commit);
  }

  /** Ends {@link #misreport}, and says whether its commit came. */
  static boolean hasMisreported() {
    return COMMITS_UNTIL_FAULT.getAndSet(0) <= 0;
  }

  private static LoadTableResponse committed(LoadTableResponse response) {
    if (COMMITS_UNTIL_FAULT.decrementAndGet() == 0) {
      throw switch (faultStatus) {
        case 409 -> new CommitFailedException("Sent twice");
        case 503 -> new ServiceUnavailableException("No answer");
        default -> new IllegalStateException("Lost");
      };
    }
    return response;
  }

  private void answer(HttpExchange exchange) throws IOException {
    int status = 200;
    Object response;
    try {
      response = withCredentials(route(exchange));
    } catch (RuntimeException e) {
      status = STATUS.getOrDefault(e.getClass(), 500);
      response =
          ErrorResponse.builder()
              .responseCode(status)
              .withType(e.getClass().getSimpleName())
              .withMessage(e.getMessage())
              .build();
    }
    try (exchange) {
      if (response == null) {
        exchange.sendResponseHeaders(204, -1);
      } else {
        byte[] body = json.writeValueAsBytes(response);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Object route(HttpExchange exchange) throws IOException {
    // The path is /v1/namespaces/{namespace}/tables/{table}, or a part of that.
    List<String> path = List.of(exchange.getRequestURI().getRawPath().split("/", -1));
    boolean post = exchange.getRequestMethod().equals("POST");
    SupportsNamespaces namespaces = (SupportsNamespaces) catalog;
    if (path.size() == 3) {
      return post
          ? CatalogHandlers.createNamespace(
              namespaces, body(exchange, CreateNamespaceRequest.class))
          : ConfigResponse.builder().build();
    }
    Namespace namespace = RESTUtil.decodeNamespace(path.get(3), "%1F");
    if (path.size() == 4) {
      return CatalogHandlers.loadNamespace(namespaces, namespace);
    }
    if (path.get(4).equals("register")) {
      return committed(
          CatalogHandlers.registerTable(
              catalog, namespace, body(exchange, RegisterTableRequest.class)));
    }
    if (path.size() == 5) {
      return post
          ? create(namespace, body(exchange, CreateTableRequest.class))
          : CatalogHandlers.listTables(catalog, namespace);
    }
    return path.size() == 6
        ? onTable(exchange, TableIdentifier.of(namespace, RESTUtil.decodeString(path.get(5))))
        : null;
  }

  private LoadTableResponse create(Namespace namespace, CreateTableRequest request) {
    return request.stageCreate()
        ? CatalogHandlers.stageTableCreate(catalog, namespace, request)
        : CatalogHandlers.createTable(catalog, namespace, request);
  }

  private LoadTableResponse onTable(HttpExchange exchange, TableIdentifier table)
      throws IOException {
    if (exchange.getRequestMethod().equals("POST")) {
      return committed(
          CatalogHandlers.updateTable(catalog, table, body(exchange, UpdateTableRequest.class)));
    }
    if (exchange.getRequestMethod().equals("GET")) {
      return CatalogHandlers.loadTable(catalog, table, RESTCatalogProperties.SnapshotMode.ALL);
    }
    if (String.valueOf(exchange.getRequestURI().getQuery()).contains("purgeRequested=true")) {
      CatalogHandlers.purgeTable(catalog, table);
    } else {
      CatalogHandlers.dropTable(catalog, table);
    }
    return null;
  }

  private Object withCredentials(Object response) {
    return confined && response instanceof LoadTableResponse table
        ? LoadTableResponse.builder()
            .withTableMetadata(table.tableMetadata())
            .addConfig("io-impl", ConfinedFileIO.class.getName())
            .addConfig(ConfinedFileIO.FOLDER, table.tableMetadata().location())
            .build()
        : response;
  }

  private <T> T body(HttpExchange exchange, Class<T> type) throws IOException {
    return json.readValue(exchange.getRequestBody(), type);
  }
}
