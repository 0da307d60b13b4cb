package dev.tarn.cli;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.SyncInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that convert and follow share. Only those that are given are sent. */
final class ConversionFlags {
  @Option(names = "--cow-table", description = "The CoW table's name. Default: {table}_cow.")
  @Nullable String cowTable;

  @Option(
      names = "--cow-catalog",
      description = "The CoW table's catalog, for MIRROR. Default: the source's.")
  @Nullable String cowCatalog;

  @Option(names = "--cow-schema", description = "The CoW table's schema. Default: the source's.")
  @Nullable String cowSchema;

  @Option(names = "--cow-location", description = "The folder of a new CoW table.")
  @Nullable String cowLocation;

  @Option(
      names = "--exclude",
      split = ",",
      paramLabel = "<glob>",
      description = "Tables of a schema to leave out.")
  List<String> exclude = new ArrayList<>();

  @Option(
      names = "--include",
      split = ",",
      paramLabel = "<glob>",
      description = "Tables of a schema to convert even if they have no deletes.")
  List<String> include = new ArrayList<>();

  @Mixin PairFlags pair = new PairFlags();

  @Option(
      names = "--primary-key",
      split = ",",
      paramLabel = "<column>",
      description =
          "The key for CDC. Default: the pair's, at first the source's identifier fields.")
  List<String> primaryKey = new ArrayList<>();

  @Option(
      names = "--verify",
      description = "Compare both tables' rows before publishing; publish nothing if they differ.")
  @Nullable Boolean verify;

  @Option(
      names = "--compact-source",
      description =
          "Also commit the rewritten files to the source. REGISTER only, which a new pair then gets.")
  @Nullable Boolean compactSource;

  @Option(
      names = "--freshness",
      paramLabel = "<duration>",
      description =
          "How long a pair may go without a good sync, or lag if it is followed, before it is stale. It stays with the pair; 'default' takes it back.")
  @Nullable String freshness;

  @Option(names = "--parallelism", description = "How many tables at a time. Default: 4.")
  @Nullable Integer parallelism;

  @Option(names = "--output-path", description = "A folder for the results as Parquet.")
  @Nullable String outputPath;

  @Option(names = "--engine", description = "Default: local.")
  @Nullable String engine;

  @Mixin JobFlags job = new JobFlags();

  static boolean isBatchFile(String target) {
    return target.contains("/") || target.toLowerCase(Locale.ROOT).endsWith(".json");
  }

  /** A request that names no tables yet. */
  ConversionRequest request() {
    return pair.request()
        .verify(verify)
        .compactSource(compactSource)
        .freshness(freshness)
        .parallelism(parallelism)
        .outputPath(outputPath)
        .engine(engine)
        .conf(job.conf)
        .labels(job.labels)
        .timeout(job.timeout)
        .priority(job.priority);
  }

  SyncInput entry(LakeName source) {
    return new SyncInput()
        .catalog(source.catalog())
        .schema(source.schema())
        .morTable(source.table())
        .cowTable(cowTable)
        .cowCatalog(cowCatalog)
        .cowSchema(cowSchema)
        .cowLocation(cowLocation)
        .primaryKey(primaryKey)
        .exclude(exclude)
        .include(include);
  }

  boolean hasEntryOptions() {
    return cowTable != null
        || cowCatalog != null
        || cowSchema != null
        || cowLocation != null
        || !exclude.isEmpty()
        || !include.isEmpty()
        || !primaryKey.isEmpty();
  }
}
