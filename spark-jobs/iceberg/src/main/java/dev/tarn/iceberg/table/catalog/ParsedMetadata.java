package dev.tarn.iceberg.table.catalog;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tarn.contract.conversion.TableName;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of the tables that a driver's jobs have listed. The catalog is still asked for each
 * table, but a file that it names again is not read again.
 */
public final class ParsedMetadata {
  /** These store a location, and take all else from the file. */
  private static final Set<String> CATALOGS =
      Set.of(
          "org.apache.iceberg.jdbc.JdbcCatalog",
          "org.apache.iceberg.hive.HiveCatalog",
          "org.apache.iceberg.aws.glue.GlueCatalog");

  /** A registered table's v1.metadata.json may be written anew under the same name. */
  private static final Pattern UNIQUE_NAME =
      Pattern.compile("/\\d+-[-\\p{XDigit}]{36}(\\.gz)?\\.metadata\\.json$");

  private static final int GZIP_RATIO = 10;

  // Both are protected.
  private static final DynMethods.UnboundMethod NEW_OPERATIONS =
      DynMethods.builder("newTableOps")
          .hiddenImpl(BaseMetastoreCatalog.class, TableIdentifier.class)
          .build();
  private static final DynMethods.UnboundMethod START_FROM =
      DynMethods.builder("refreshFromMetadataLocation")
          .hiddenImpl(
              BaseMetastoreTableOperations.class,
              String.class,
              Predicate.class,
              int.class,
              Function.class)
          .build();

  private record Parsed(TableMetadata metadata, long fileBytes) {
    int weight() {
      long json =
          metadata.metadataFileLocation().endsWith(".gz.metadata.json")
              ? GZIP_RATIO * fileBytes
              : fileBytes;
      return (int) Math.min(json, Integer.MAX_VALUE);
    }
  }

  private static final Cache<TableName, Parsed> TABLES =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 100)
          .weigher((TableName name, Parsed parsed) -> parsed.weight())
          .softValues()
          .build();

  private ParsedMetadata() {}

  /**
   * As {@link LakeCatalog#find}. A snapshot keeps its manifest list once that is read, so the table
   * may not show that the list has been lost since.
   */
  public static @Nullable LoadedTable find(LakeCatalog catalog, TableName name) {
    if (!storesLocations(catalog)) {
      return catalog.find(name);
    }
    Parsed parsed = TABLES.getIfPresent(name);
    LoadedTable table = parsed == null ? null : refresh(catalog, name, parsed.metadata());
    if (table != null && parsed != null && table.metadata() == parsed.metadata()) {
      if (fileBytes(table) == parsed.fileBytes()) {
        return table;
      }
      table = null;
    }
    TABLES.invalidate(name);
    return remember(table == null ? catalog.find(name) : table);
  }

  /** As {@link LakeCatalog#find}, for a table that this job has loaded before. */
  static @Nullable LoadedTable findAgain(LakeCatalog catalog, LoadedTable table) {
    LoadedTable now =
        storesLocations(catalog) && hasUniqueName(table.metadata())
            ? refresh(catalog, table.name(), table.metadata())
            : null;
    return now == null ? catalog.find(table.name()) : now;
  }

  private static boolean storesLocations(LakeCatalog catalog) {
    return CATALOGS.contains(catalog.unwrapped().getClass().getName());
  }

  /** Metadata that was staged or changed in memory has no file. */
  private static boolean hasUniqueName(TableMetadata metadata) {
    String file = metadata.metadataFileLocation();
    return file != null && UNIQUE_NAME.matcher(file).find();
  }

  /** Returns null if the table was dropped, or another has its name. */
  private static @Nullable LoadedTable refresh(
      LakeCatalog catalog, TableName name, TableMetadata last) {
    Function<String, TableMetadata> known = location -> last;
    try {
      return CatalogRequests.retryIfThrottled(
          () -> {
            TableOperations operations =
                NEW_OPERATIONS.invoke(catalog.unwrapped(), LakeCatalog.identifier(name));
            START_FROM.invoke(operations, last.metadataFileLocation(), null, 0, known);
            return new LoadedTable(name, operations, operations.refresh());
          });
    } catch (NoSuchTableException | NoSuchNamespaceException | IllegalStateException e) {
      return null;
    }
  }

  private static @Nullable LoadedTable remember(@Nullable LoadedTable table) {
    if (table != null && hasUniqueName(table.metadata())) {
      long bytes = fileBytes(table);
      if (bytes > 0) {
        TABLES.put(table.name(), new Parsed(table.metadata(), bytes));
      }
    }
    return table;
  }

  /** Returns 0 on any failure, which a plain load then reports in its own way. */
  private static long fileBytes(LoadedTable table) {
    try {
      return table.io().newInputFile(table.metadata().metadataFileLocation()).getLength();
    } catch (RuntimeException e) {
      return 0;
    }
  }
}
