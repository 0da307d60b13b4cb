package dev.tarn.iceberg.testing;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.s3tables.S3TablesClient;
import software.amazon.awssdk.services.s3tables.model.ConflictException;
import software.amazon.awssdk.services.s3tables.model.CreateNamespaceRequest;
import software.amazon.awssdk.services.s3tables.model.CreateNamespaceResponse;
import software.amazon.awssdk.services.s3tables.model.CreateTableRequest;
import software.amazon.awssdk.services.s3tables.model.CreateTableResponse;
import software.amazon.awssdk.services.s3tables.model.DeleteTableRequest;
import software.amazon.awssdk.services.s3tables.model.DeleteTableResponse;
import software.amazon.awssdk.services.s3tables.model.GetNamespaceRequest;
import software.amazon.awssdk.services.s3tables.model.GetNamespaceResponse;
import software.amazon.awssdk.services.s3tables.model.GetTableMetadataLocationRequest;
import software.amazon.awssdk.services.s3tables.model.GetTableMetadataLocationResponse;
import software.amazon.awssdk.services.s3tables.model.ListNamespacesRequest;
import software.amazon.awssdk.services.s3tables.model.ListNamespacesResponse;
import software.amazon.awssdk.services.s3tables.model.ListTablesRequest;
import software.amazon.awssdk.services.s3tables.model.ListTablesResponse;
import software.amazon.awssdk.services.s3tables.model.NamespaceSummary;
import software.amazon.awssdk.services.s3tables.model.NotFoundException;
import software.amazon.awssdk.services.s3tables.model.TableSummary;
import software.amazon.awssdk.services.s3tables.model.UpdateTableMetadataLocationRequest;
import software.amazon.awssdk.services.s3tables.model.UpdateTableMetadataLocationResponse;
import software.amazon.s3tables.iceberg.S3TablesAwsClientFactory;

/** Plays the service of S3 Tables in this process, for AWS's own catalog. */
public final class TableBucket implements S3TablesAwsClientFactory, S3TablesClient {
  /** Set it, and the next caller that creates a table dies before it hears the answer. */
  public static final AtomicBoolean CRASH_AFTER_CREATE = new AtomicBoolean();

  private record Name(String namespace, String table) {}

  private record Entry(String folder, String metadata, String token) {
    Entry(String folder, String metadata) {
      this(folder, metadata, UUID.randomUUID().toString());
    }
  }

  private static final Set<String> NAMESPACES = ConcurrentHashMap.newKeySet();
  private static final Map<Name, Entry> TABLES = new ConcurrentHashMap<>();

  /** Also those that have no metadata yet, which the catalog does not load. */
  public static Set<String> tablesOf(Object namespace) {
    return TABLES.keySet().stream()
        .filter(name -> name.namespace().equals(namespace.toString()))
        .map(Name::table)
        .collect(Collectors.toSet());
  }

  @Override
  public CreateNamespaceResponse createNamespace(CreateNamespaceRequest request) {
    NAMESPACES.addAll(request.namespace());
    return CreateNamespaceResponse.builder().build();
  }

  @Override
  public GetNamespaceResponse getNamespace(GetNamespaceRequest request) {
    if (!NAMESPACES.contains(request.namespace())) {
      throw NotFoundException.builder().statusCode(404).build();
    }
    return GetNamespaceResponse.builder().namespace(request.namespace()).build();
  }

  @Override
  public ListNamespacesResponse listNamespaces(ListNamespacesRequest request) {
    return ListNamespacesResponse.builder()
        .namespaces(
            NAMESPACES.stream()
                .map(name -> NamespaceSummary.builder().namespace(List.of(name)).build())
                .toList())
        .build();
  }

  @Override
  public ListTablesResponse listTables(ListTablesRequest request) {
    return ListTablesResponse.builder()
        .tables(
            tablesOf(request.namespace()).stream()
                .map(name -> TableSummary.builder().name(name).build())
                .toList())
        .build();
  }

  @Override
  public CreateTableResponse createTable(CreateTableRequest request) {
    Entry empty = new Entry(TableBucketIO.newBucket(), null);
    if (TABLES.putIfAbsent(new Name(request.namespace(), request.name()), empty) != null) {
      throw ConflictException.builder().statusCode(409).build();
    }
    if (CRASH_AFTER_CREATE.getAndSet(false)) {
      throw new Crash();
    }
    return CreateTableResponse.builder().versionToken(empty.token()).build();
  }

  @Override
  public GetTableMetadataLocationResponse getTableMetadataLocation(
      GetTableMetadataLocationRequest request) {
    Entry entry = entry(new Name(request.namespace(), request.name()), null);
    return GetTableMetadataLocationResponse.builder()
        .warehouseLocation(entry.folder())
        .metadataLocation(entry.metadata())
        .versionToken(entry.token())
        .build();
  }

  @Override
  public UpdateTableMetadataLocationResponse updateTableMetadataLocation(
      UpdateTableMetadataLocationRequest request) {
    Name name = new Name(request.namespace(), request.name());
    Entry next =
        TABLES.compute(
            name,
            (same, last) ->
                new Entry(
                    entry(name, request.versionToken()).folder(), request.metadataLocation()));
    return UpdateTableMetadataLocationResponse.builder().versionToken(next.token()).build();
  }

  @Override
  public DeleteTableResponse deleteTable(DeleteTableRequest request) {
    Name name = new Name(request.namespace(), request.name());
    TABLES.remove(name, entry(name, request.versionToken()));
    return DeleteTableResponse.builder().build();
  }

  /** A token of null matches any version. */
  private static Entry entry(Name name, String token) {
    Entry entry = TABLES.get(name);
    if (entry == null) {
      throw NotFoundException.builder().statusCode(404).build();
    }
    if (token != null && !token.equals(entry.token())) {
      throw ConflictException.builder().statusCode(409).build();
    }
    return entry;
  }

  @Override
  public S3TablesClient s3tables() {
    return this;
  }

  @Override
  public void initialize(Map<String, String> properties) {}

  @Override
  public String serviceName() {
    return SERVICE_NAME;
  }

  @Override
  public void close() {}
}
