package dev.tarn.iceberg.table.catalog;

import com.google.common.collect.Lists;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.BadRequestException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks through a whole catalog for tables that were renamed. It may load every table. */
public final class TableSearch {
  private static final Logger LOG = LoggerFactory.getLogger(TableSearch.class);
  private static final int LOADED_AT_ONCE = 16;

  private final LakeCatalog catalog;
  private final TableName near;
  private final Set<TableName> passedOver;
  private final AtomicInteger requestsLeft;
  private volatile boolean refused;
  private volatile boolean failed;

  /** The search starts in the schema of {@code near}. */
  public TableSearch(LakeCatalog catalog, TableName near) {
    this(catalog, near, Set.of(), new AtomicInteger(Integer.MAX_VALUE));
  }

  /**
   * A search that loads none of {@code passedOver}.
   *
   * @param requestsLeft counted down. It is negative if the search ran out of them
   */
  public TableSearch(
      LakeCatalog catalog, TableName near, Set<TableName> passedOver, AtomicInteger requestsLeft) {
    this.catalog = catalog;
    this.near = near;
    this.passedOver = passedOver;
    this.requestsLeft = requestsLeft;
  }

  /** Returns the first table that passes the test. */
  public @Nullable LoadedTable first(Predicate<LoadedTable> test) {
    LoadedTable found = firstIn(near.schema(), test);
    Deque<Namespace> schemas =
        new ArrayDeque<>(found == null ? visible(() -> catalog.schemas(null)) : List.of());
    while (found == null && !schemas.isEmpty()) {
      Namespace schema = schemas.remove();
      found = schema.equals(near.schema()) ? null : firstIn(schema, test);
      schemas.addAll(visible(() -> catalog.schemas(schema)));
    }
    return found;
  }

  /** False if a schema or a table was refused or could not be loaded. */
  public boolean sawAllTables() {
    return !refused && !failed && requestsLeft.get() >= 0;
  }

  /** Whether a request failed that the catalog did not plainly refuse. It may succeed later. */
  public boolean hadFailure() {
    return failed;
  }

  private @Nullable LoadedTable firstIn(Namespace schema, Predicate<LoadedTable> test) {
    for (List<String> names :
        Lists.partition(visible(() -> catalog.tables(schema)), LOADED_AT_ONCE)) {
      for (LoadedTable table : TableFiles.flatMapInParallel(names, name -> load(schema, name))) {
        if (test.test(table)) {
          return table;
        }
      }
    }
    return null;
  }

  private List<LoadedTable> load(Namespace schema, String name) {
    TableName table = new TableName(near.catalog(), schema, name);
    return passedOver.contains(table)
        ? List.of()
        : visible(() -> Stream.ofNullable(catalog.find(table)).toList());
  }

  private <T> List<T> visible(Supplier<List<T>> request) {
    if (requestsLeft.decrementAndGet() < 0) {
      return List.of();
    }
    try {
      return request.get();
    } catch (RuntimeException e) {
      TableFailure failure = TableFailure.of(e);
      if (failure.code() == ErrorCode.FILE_MISSING) {
        // A table whose metadata file is gone lists nothing.
        return List.of();
      }

      // The message could name a table outside the job's scopes.
      LOG.info("Cannot see a part of the catalog {}: {}", near.catalog(), failure.code());
      if (failure.code() == ErrorCode.ACCESS_DENIED
          || e instanceof BadRequestException
          || e instanceof UnsupportedOperationException) {
        refused = true;
      } else if (failure.code() != ErrorCode.SCHEMA_NOT_FOUND) {
        failed = true;
      }
      return List.of();
    }
  }
}
