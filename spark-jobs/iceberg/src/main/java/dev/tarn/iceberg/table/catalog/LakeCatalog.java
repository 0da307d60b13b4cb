package dev.tarn.iceberg.table.catalog;

import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An Iceberg catalog with no cache, addressed by Tarn's names. */
public final class LakeCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(LakeCatalog.class);

  private final Catalog catalog;
  private final long openedAt = System.nanoTime();

  /** A table to create. The catalog assigns new field ids, and a location if that is null. */
  public record NewTable(
      TableName name, @Nullable String location, Schema schema, Map<String, String> properties) {}

  LakeCatalog(Catalog catalog) {
    this.catalog = catalog;
  }

  /** For a caller that paces its own requests, and so must not have them repeated. */
  public Catalog unwrapped() {
    return catalog;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - openedAt);
  }

  public Commits commits() {
    return new Commits(this);
  }

  /** The table as it is now, or null if the name holds no Iceberg table. */
  public @Nullable LoadedTable find(TableName name) {
    try {
      return MissingFiles.repeating(
                  () -> CatalogRequests.retryIfThrottled(() -> catalog.loadTable(identifier(name))))
              instanceof BaseTable table
          ? new LoadedTable(name, table.operations(), table.operations().current())
          : null;
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return null;
    } catch (RuntimeException e) {
      throw MetadataFaults.named(name, e);
    }
  }

  /** Like {@link #find}, but it does not read the table's metadata file a second time. */
  public @Nullable LoadedTable findAgain(LoadedTable table) {
    return ParsedMetadata.findAgain(this, table);
  }

  public LoadedTable load(TableName name) {
    return required(name, find(name));
  }

  private LoadedTable required(TableName name, @Nullable LoadedTable table) {
    if (table == null) {
      requireSchema(name.schema());
      throw ErrorCode.TABLE_NOT_FOUND.because("there is no Iceberg table " + name + ".");
    }
    return table;
  }

  /** Loads the table again. Fails if it was dropped and re-created meanwhile. */
  public LoadedTable reload(LoadedTable table) {
    LoadedTable now = required(table.name(), findAgain(table));
    if (!table.isSameTable(now)) {
      throw ErrorCode.CONFLICT.because(table.name() + " was re-created during the job.");
    }
    return now;
  }

  public List<String> tables(Namespace schema) {
    requireSchema(schema);
    return names(() -> catalog.listTables(levels(schema)));
  }

  /** Views are listed only to be reported as skipped, so a failure gives none. */
  public List<String> views(Namespace schema) {
    try {
      return catalog instanceof ViewCatalog views
          ? names(() -> views.listViews(levels(schema)))
          : List.of();
    } catch (UnsupportedOperationException e) {
      // A JDBC catalog keeps views only in its newer database layout.
      return List.of();
    } catch (RuntimeException e) {
      LOG.warn("Cannot list the views of {}: {}", schema, TableFailure.of(e).getMessage());
      return List.of();
    }
  }

  /** Returns the schemas directly below the parent, or the top-level ones if it is null. */
  List<Namespace> schemas(@Nullable Namespace parent) {
    if (!(catalog instanceof SupportsNamespaces schemas)) {
      throw new UnsupportedOperationException("The catalog lists no schemas");
    }
    int depth = parent == null ? 0 : parent.levels().size();
    return CatalogRequests.retryIfThrottled(
            () ->
                parent == null ? schemas.listNamespaces() : schemas.listNamespaces(levels(parent)))
        .stream()
        .filter(schema -> schema.length() > depth)
        .map(schema -> new Namespace(List.of(schema.levels())))
        .toList();
  }

  /**
   * Stages a table, which gives its location and credentials. Returns null if the catalog cannot
   * stage tables. A dry run must first ask {@link #stagesWithoutCreating}.
   */
  public @Nullable LoadedTable stage(NewTable table) {
    requireSchema(table.name().schema());
    // AWS's own catalog would create the table, and later commit over whatever the name then holds.
    if (isS3Tables()) {
      return null;
    }
    Catalog.TableBuilder builder = builder(table);
    try {
      if (!isView(table.name())) {
        BaseTransaction staged =
            (BaseTransaction) CatalogRequests.retryIfThrottled(builder::createTransaction);
        return new LoadedTable(table.name(), staged.underlyingOps(), staged.currentMetadata());
      }
    } catch (NoSuchIcebergTableException e) {
      LOG.debug("{} is not an Iceberg table", table.name(), e);
    } catch (RuntimeException e) {
      if (!CatalogRequests.isRejection(e)) {
        throw e;
      }
      LOG.info("Cannot stage {}: {}", table.name(), e.getMessage());
      return null;
    }
    throw ErrorCode.TARGET_TAKEN.because(
        table.name() + " exists and was not made by Tarn. Choose another cowTable.");
  }

  /** True of Iceberg's own catalogs. Another may create a table to learn its location. */
  public boolean stagesWithoutCreating() {
    return catalog.getClass().getName().startsWith("org.apache.iceberg.");
  }

  public boolean isS3Tables() {
    return S3Tables.isServedBy(catalog);
  }

  /** The folder that the catalog names for the schema, or null. */
  public @Nullable String locationOf(Namespace schema) {
    return catalog instanceof SupportsNamespaces schemas
        ? CatalogRequests.retryIfThrottled(() -> schemas.loadNamespaceMetadata(levels(schema)))
            .get("location")
        : null;
  }

  /** Such a catalog's commit checks only the refs that it changes. */
  public boolean isRest() {
    return catalog instanceof RESTCatalog;
  }

  /** A Hadoop catalog finds tables by their folders, so it allows no other location. */
  public boolean isHadoop() {
    return catalog instanceof HadoopCatalog;
  }

  /** Creates an empty table, and returns what the name then holds, which may be somebody else's. */
  public LoadedTable create(NewTable table) {
    commits().createEmpty(table.name(), builder(table)).requireLanded();
    return load(table.name());
  }

  void drop(TableName name, boolean purge) {
    catalog.dropTable(identifier(name), purge);
  }

  public void close() {
    if (catalog instanceof Closeable closeable) {
      try {
        closeable.close();
      } catch (IOException | RuntimeException e) {
        LOG.warn("Cannot close the catalog {}", catalog.name(), e);
      }
    }
  }

  private Catalog.TableBuilder builder(NewTable table) {
    Catalog.TableBuilder builder =
        catalog
            .buildTable(identifier(table.name()), table.schema())
            .withProperties(table.properties());
    try {
      return builder.withLocation(table.location());
    } catch (IllegalArgumentException e) {
      throw ErrorCode.BAD_LOCATION.because(
          "the catalog takes no cowLocation (%s).".formatted(e.getMessage()));
    }
  }

  public void requireSchema(Namespace schema) {
    if (catalog instanceof SupportsNamespaces schemas
        && !CatalogRequests.retryIfThrottled(() -> schemas.namespaceExists(levels(schema)))) {
      throw noSuchSchema(schema);
    }
  }

  public TableFailure noSuchSchema(Namespace schema) {
    return ErrorCode.SCHEMA_NOT_FOUND.because(
        "the catalog %s has no schema %s.".formatted(catalog.name(), schema));
  }

  public boolean isView(TableName name) {
    try {
      return catalog instanceof ViewCatalog views
          && CatalogRequests.retryIfThrottled(() -> views.viewExists(identifier(name)));
    } catch (UnsupportedOperationException e) {
      return false;
    }
  }

  private static List<String> names(Supplier<List<TableIdentifier>> listing) {
    return CatalogRequests.retryIfThrottled(listing).stream()
        .map(TableIdentifier::name)
        .sorted()
        .toList();
  }

  public static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(levels(name.schema()), name.table());
  }

  public static org.apache.iceberg.catalog.Namespace levels(Namespace schema) {
    return org.apache.iceberg.catalog.Namespace.of(schema.levels().toArray(String[]::new));
  }
}
