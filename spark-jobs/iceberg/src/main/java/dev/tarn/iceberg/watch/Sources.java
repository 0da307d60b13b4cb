package dev.tarn.iceberg.watch;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.watch.catalog.CatalogReader;
import dev.tarn.iceberg.watch.poll.Poller;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;

/** What all schedules share: one poller for each catalog, and one poll for each source. */
final class Sources implements AutoCloseable {
  private final SparkSession spark;
  private final Function<CatalogReader, Poller> newPoller;
  private final Map<String, Poller> pollers = new HashMap<>();
  private final Map<TableName, Source> sources = new HashMap<>();

  Sources(SparkSession spark, Function<CatalogReader, Poller> newPoller) {
    this.spark = spark;
    this.newPoller = newPoller;
  }

  /** If the engine has no such catalog, the failure suggests only those within the scopes. */
  Poller pollerOf(String catalog, Scopes scopes) {
    return pollers.computeIfAbsent(
        catalog,
        absent -> newPoller.apply(new CatalogReader(new LakeCatalogs(spark, scopes), catalog)));
  }

  Source get(TableName name, Poller poller) {
    return sources.computeIfAbsent(name, absent -> new Source(name, poller));
  }

  /** Stops polling the follower's table, unless it has another. */
  void release(Follower follower) {
    sources.computeIfPresent(
        follower.table(), (name, source) -> source.remove(follower) ? null : source);
  }

  void complainOfHanging() {
    pollers.values().forEach(Poller::complainOfHanging);
  }

  @Override
  public void close() {
    pollers.values().forEach(Poller::close);
  }
}
