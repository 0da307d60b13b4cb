package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Method;
import dev.tarn.e2e.Lake;
import dev.tarn.samples.TableWriter;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import scala.Tuple2;

/** A table whose keys are hashes, so that every file's bounds admit every key. */
final class ScatteredKeys {
  private static final long ROWS_PER_FILE = 250_000;

  /** The seed of Spark's xxhash64. */
  private static final long SEED = 42;

  final String schema;
  final long rows;
  private final Rig rig;
  private final boolean isText;
  private final Random random = new Random(1);
  private final Table original;
  private final Map<Long, String> lastCommits = new HashMap<>();
  private int commits;

  private ScatteredKeys(Rig rig, long rows, boolean isText, Table original) {
    this.rig = rig;
    this.rows = rows;
    this.isText = isText;
    this.original = original;
    this.schema = rig.name();
    AppendFiles append = rig.create(schema, "t", original.schema()).newAppend();
    LargeTable.files(original).forEach(task -> append.appendFile(task.file()));
    append.commit();
  }

  static ScatteredKeys write(Rig rig, long rows, boolean isText) {
    String schema = rig.name();
    rig.spark.sql(
        """
        CREATE TABLE lake.%s.base USING iceberg AS
        SELECT CAST(xxhash64(id) AS %s) AS id, xxhash64(id, 1) %% 100000 AS customer, round(rand(1) * 500, 2) AS amount,
               substr(sha1(CAST(id AS STRING)), 1, 16) AS note FROM range(0, %d, 1, %d)"""
            .formatted(
                schema, isText ? "STRING" : "LONG", rows, Math.max(1, rows / ROWS_PER_FILE)));
    return new ScatteredKeys(rig, rows, isText, rig.load(schema, "base"));
  }

  /** A new table on the same files, without the upserts. */
  ScatteredKeys again() {
    return new ScatteredKeys(rig, rows, isText, original);
  }

  /** Commits new values for this many random keys, and an equality delete of them. */
  void upsert(int count) {
    TableWriter writer = new TableWriter(rig.load(schema, "t"));
    String note = "commit " + ++commits;
    List<Long> ids =
        random
            .longs(0, rows)
            .distinct()
            .limit(count)
            .mapToObj(row -> XXH64.hashLong(row, SEED))
            .toList();
    ids.forEach(id -> lastCommits.put(id, note));
    writer.upsert(
        "id",
        ids.stream().map(id -> writer.row(isText ? id.toString() : id, 0L, 1.0, note)).toList());
  }

  /** Every upsert replaces a row, so the count stays the same unless a delete was missed. */
  void sync(Method method) throws ApiException {
    ConversionResult result =
        rig.convert(Lake.request(schema, "t").deletes(Deletes.VECTORS).method(method)).get(0);
    assertThat(result.getRowCount()).isEqualTo(rows);
  }

  /** Compares the CoW table with the first rows, of which each upserted key has its last commit. */
  void agree() {
    rig.catalog.invalidateTable(TableIdentifier.of(schema, "t_cow"));
    rig.spark
        .createDataset(
            lastCommits.entrySet().stream()
                .map(last -> new Tuple2<>(last.getKey(), last.getValue()))
                .toList(),
            Encoders.tuple(Encoders.LONG(), Encoders.STRING()))
        .toDF("key", "last")
        .createOrReplaceTempView("upserts");
    String model =
        "(SELECT /*+ BROADCAST(upserts) */ id, coalesce(last, note) FROM %s LEFT JOIN upserts ON CAST(id AS LONG) = key)";
    assertThat(rig.digest("(SELECT id, note FROM lake.%s.t_cow)".formatted(schema)))
        .isEqualTo(rig.digest(model.formatted(original.name())));
  }

  /** Frees the disk. */
  void deleteCowTable() throws IOException {
    FileUtils.deleteDirectory(rig.data("lake").resolve(schema).resolve("t_cow").toFile());
  }

  long indexBytes() {
    File metadata = rig.data("lake").resolve(schema).resolve("t_cow/metadata").toFile();
    return Stream.of(metadata.listFiles((folder, name) -> name.startsWith("tarn-keys-")))
        .mapToLong(FileUtils::sizeOfDirectory)
        .sum();
  }

  /** The paths of the source's data files. */
  List<String> dataFiles() {
    rig.catalog.invalidateTable(TableIdentifier.of(schema, "t"));
    return rig.spark
        .sql("SELECT substr(file_path, 6) FROM lake.%s.t.data_files".formatted(schema))
        .as(Encoders.STRING())
        .collectAsList();
  }
}
