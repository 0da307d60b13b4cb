package dev.tarn.iceberg.lake;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.FileRewriteCoordinator;
import org.apache.iceberg.spark.ScanTaskSetManager;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.iceberg.spark.SparkTableCache;
import org.apache.iceberg.spark.SparkWriteConf;
import org.apache.iceberg.spark.SparkWriteOptions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;

/**
 * Reads chosen data files and writes new ones through Spark, with no commit. This is the only class
 * that uses the internal API behind Iceberg's own compaction. Its frames are valid until it closes.
 */
public final class StagedFiles implements AutoCloseable {
  private static final String SUPPORTED_ICEBERG = "1.12.";
  private static final Pattern WRITTEN_BY_PARTITION =
      Pattern.compile("(\\d{5,})-\\d+-\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}[^/]*$");

  private final SparkSession spark;
  private final FileWorkers workers;
  private final List<Runnable> releases = new ArrayList<>();

  public StagedFiles(SparkSession spark) {
    this.spark = spark;
    this.workers = new FileWorkers(spark);
  }

  /** Why the Iceberg on the class path cannot be used, or null. A cluster's jar wins over ours. */
  public static @Nullable String versionFault() {
    String version = IcebergBuild.version();
    return version.startsWith(SUPPORTED_ICEBERG)
        ? null
        : "the engine has Iceberg %s on its class path, and Tarn needs %sx"
            .formatted(version, SUPPORTED_ICEBERG);
  }

  /** The live rows of these files. In format 3 they come with their lineage columns. */
  public Dataset<Row> read(TableView table, Collection<FileScanTask> files) {
    return read(table, files, Map.of());
  }

  /** As {@link #read}, with slice n in Spark partition n. */
  public Dataset<Row> readApart(TableView table, List<FileSlice> slices) {
    // Each slice outweighs a split, and all weigh the same, so the planner keeps their order.
    return read(
        table,
        slices,
        Map.of(
            SparkReadOptions.SPLIT_SIZE, "1",
            SparkReadOptions.LOOKBACK, "1",
            SparkReadOptions.FILE_OPEN_COST, String.valueOf(1L << 50)));
  }

  private Dataset<Row> read(
      TableView view, Collection<? extends FileScanTask> files, Map<String, String> options) {
    String id = UUID.randomUUID().toString();
    Table table = stage(view, id);
    if (!files.isEmpty()) {
      ScanTaskSetManager.get().stageTasks(table, id, List.copyOf(files));
    }
    Dataset<Row> rows = withPlainColumns(spark.read().format("iceberg").options(options).load(id));
    return files.isEmpty() ? rows.limit(0) : rows;
  }

  /** Spark offers no _file or _pos beside lineage columns that are marked as metadata. */
  private Dataset<Row> withPlainColumns(Dataset<Row> rows) {
    LogicalPlan plain =
        rows.queryExecution()
            .analyzed()
            .mapExpressions(column -> ((Attribute) column).withMetadata(Metadata.empty()));
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) spark, plain);
  }

  /** Writes rows in the table's current spec, sort order and file format. */
  public List<DataFile> write(TableView view, Dataset<Row> rows, Map<String, String> options) {
    String id = UUID.randomUUID().toString();
    Table table = stage(view, id);
    rows.write()
        .format("iceberg")
        .options(options)
        // Joins make every column nullable. Spark still refuses a null in a required one.
        .option(SparkWriteOptions.CHECK_NULLABILITY, false)
        .mode("append")
        .save(id);
    return List.copyOf(FileRewriteCoordinator.get().fetchNewFiles(table, id));
  }

  /** The format and the compression that the table and the session ask for. */
  public SparkWriteConf writeConf(TableView view) {
    return new SparkWriteConf(spark, view.asTable(view.name().toString()));
  }

  /** The Spark partition that wrote a file. */
  public static int partitionThatWrote(DataFile file) {
    Matcher name = WRITTEN_BY_PARTITION.matcher(file.location());
    if (!name.find()) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "its location provider renames data files, as in " + file.location() + ". Use CDC.");
    }
    return Integer.parseInt(name.group(1));
  }

  /** Keeps a frame's rows for several uses. */
  public Dataset<Row> cache(Dataset<Row> rows) {
    releases.add(0, rows::unpersist);
    return rows.persist();
  }

  public FileWorkers workers() {
    return workers;
  }

  public SparkSession spark() {
    return spark;
  }

  private Table stage(TableView view, String id) {
    // Executors cache delete files by table name, typed by the schema of their first read.
    Table table = view.asTable(view.name() + "@" + id);
    SparkTableCache.get().add(id, table);
    releases.add(
        () -> {
          SparkTableCache.get().remove(id);
          ScanTaskSetManager.get().removeTasks(table, id);
          FileRewriteCoordinator.get().clearRewrite(table, id);
        });
    return table;
  }

  @Override
  public void close() {
    releases.forEach(Runnable::run);
    workers.close();
  }
}
