package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.UpkeepRequest;
import dev.tarn.e2e.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;

/**
 * Equality deletes of many keys, which remove every other row of a table of 20 files. The keys are
 * hashes, so that neither bounds nor order help.
 */
record ManyKeys(Rig rig) {
  private static final String LONG_KEY = "xxhash64(%s)";
  private static final String STRING_KEY = "md5(CAST(%s AS STRING))";
  private static final String WIDE_KEY = "sha2(CAST(%s AS STRING), 256)";
  private static final int WIDE_KEY_BYTES = 64;

  /** Spark refuses a heap below 450 MB. */
  private static final String LEAST_HEAP = "512m";

  private static final long TEN_HEAPS = 10 * (512L << 20);
  private static final int LIMIT_MINUTES = 3;

  private record Source(String schema, String key, long rows) {
    /** The keys of some numbers, which an expression makes from each id below the count. */
    String select(String number, long count, int files) {
      return "SELECT %s AS key FROM range(0, %d, 1, %d)"
          .formatted(key.formatted(number), count, files);
    }
  }

  /** The table grows with the keys, so that no fixed cost flatters the ratio. */
  void growth() throws Exception {
    Source many = source(LONG_KEY, 10_000_000, 5_000_000, 1);
    Source few = source(LONG_KEY, 1_000_000, 500_000, 1);
    Timings large = new Timings();
    Timings small = new Timings();
    for (int round = 0; round < Timings.ROUNDS; round++) {
      large.add(round, convert(many, Rig.SMALL_HEAP));
      small.add(round, convert(few, Rig.SMALL_HEAP));
    }
    Report.growth("An equality delete of 5M keys, and of 500,000, 1 GB heap", large, small, 12);
  }

  void strings() throws Exception {
    Source source = source(STRING_KEY, 5_000_000, 50_000_000, 1);
    double seconds = convert(source, Map.of("spark.driver.memory", "2g"));
    Report.row(
        "An equality delete of 50M string keys on 5M rows, 2 GB heap",
        Report.number(seconds) + " s",
        "",
        "",
        "the right rows");
  }

  void tenHeaps() throws Exception {
    long keys = Long.getLong("keys", TEN_HEAPS / WIDE_KEY_BYTES);
    Source source = source(WIDE_KEY, 2 * LargeTable.ROWS, keys, 40);
    Table table = rig.load(source.schema(), "t");
    Twin ours = Twin.of(rig, table, 2);
    UpkeepRequest request = new UpkeepRequest().conf(Map.of("spark.driver.memory", LEAST_HEAP));
    double seconds = Timings.of(() -> ours.upkeep(request));
    ours.assertNoDeleteApplies();
    assertRows(source, ours.schema() + ".t");
    Report.row(
        "Upkeep of %s of deleted keys, in files of %s, with a heap of %s"
            .formatted(
                Report.megabytes(keys * WIDE_KEY_BYTES),
                Report.megabytes(
                    Long.parseLong(
                        table
                            .currentSnapshot()
                            .summary()
                            .get(SnapshotSummary.ADDED_FILE_SIZE_PROP))),
                LEAST_HEAP),
        Report.number(seconds) + " s",
        procedure(source, Twin.of(rig, table, 2)),
        "",
        "the right rows");
  }

  /** Says how rewrite_data_files ends in a JVM of its own, with the same heap. */
  private String procedure(Source source, Twin twin) throws Exception {
    Path log = rig.data(twin.schema() + ".log");
    Process process =
        new ProcessBuilder(
                rig.sparkSubmitCommand(
                    LEAST_HEAP, Procedures.Compact.class.getName(), twin.schema(), "t"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    String seconds =
        Report.number(Timings.of(() -> process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES))) + " s";
    boolean stopped = process.isAlive();
    int status = process.destroyForcibly().waitFor();
    String output = Files.readString(log);
    if (status == 0) {
      twin.assertNoDeleteApplies();
      assertRows(source, twin.schema() + ".t");
      return seconds;
    }
    boolean outOfMemory = output.contains(OutOfMemoryError.class.getName());
    assertThat(stopped || outOfMemory).as(output).isTrue();
    return (stopped ? "stopped after " : "failed after ")
        + seconds
        + (outOfMemory ? ", out of memory" : "");
  }

  /** Makes a new CoW table, and returns the seconds that it took. */
  private double convert(Source source, Map<String, String> conf) throws Exception {
    String cow = rig.name();
    ConversionRequest request = Lake.request(source.schema(), "t").conf(conf);
    request.getSyncs().get(0).cowTable(cow);
    double seconds =
        Timings.of(
            () ->
                assertThat(rig.convert(request).get(0).getRowCount()).isEqualTo(source.rows() / 2));
    assertRows(source, source.schema() + "." + cow);
    return seconds;
  }

  private void assertRows(Source source, String schemaAndTable) {
    assertThat(rig.digest("lake." + schemaAndTable))
        .isEqualTo(rig.digest("(" + source.select("2 * id + 1", source.rows() / 2, 4) + ")"));
  }

  /** Spark writes no equality deletes, but its data file of the key column alone is one. */
  private Source source(String key, long rows, long deletedKeys, int deleteFiles) {
    Source source = new Source(rig.name(), key, rows);
    Table table = create(source, "t", source.select("id", rows, 20));
    // The prime shuffles the even numbers, so that every delete file removes rows.
    String even = "2 * (id * 1000003 %% %d)".formatted(deletedKeys);
    Table keys = create(source, "keys", source.select(even, deletedKeys, deleteFiles));
    List<DataFile> files = LargeTable.files(keys).stream().map(FileScanTask::file).toList();
    assertThat(files).hasSize(deleteFiles);
    RowDelta delta = table.newRowDelta();
    for (DataFile file : files) {
      delta.addDeletes(
          FileMetadata.deleteFileBuilder(table.spec())
              .ofEqualityDeletes(table.schema().findField("key").fieldId())
              .withPath(file.location())
              .withFileSizeInBytes(file.fileSizeInBytes())
              .withRecordCount(file.recordCount())
              .build());
    }
    delta.commit();
    return source;
  }

  private Table create(Source source, String table, String select) {
    rig.spark.sql(
        "CREATE TABLE lake.%s.%s USING iceberg TBLPROPERTIES ('write.target-file-size-bytes' = '%d') AS %s"
            .formatted(source.schema(), table, 1L << 40, select));
    return rig.load(source.schema(), table);
  }
}
