package dev.tarn.samples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Makes the demo's Delta tables: a month of back-dated appends, and then DELETE, OPTIMIZE and
 * VACUUM by Spark.
 */
public final class DemoDeltaTables {
  private static final String SCHEMA =
      StructType.fromDDL("id BIGINT, customer BIGINT, amount DOUBLE").json();
  private static final long IDS_PER_APPEND = 10_000;

  private record Append(String table, Instant time, DeltaLogWriter.Author author, long rows) {}

  private DemoDeltaTables() {}

  /** Leaves a folder that exists as it is. */
  public static void create(SparkSession spark, Path folder, Instant now) throws IOException {
    if (Files.exists(folder)) {
      return;
    }
    Path draft =
        Files.createTempDirectory(
            Files.createDirectories(folder.resolveSibling(".drafts")), "delta");
    append(spark, draft, history(now));
    String orders = name(draft.resolve("sales.db/orders"));
    String customers = name(draft.resolve("sales.db/customers"));
    spark.sql("DELETE FROM " + orders + " WHERE customer < 12");
    spark.sql("OPTIMIZE " + customers + " ZORDER BY (customer)");
    spark.sql("VACUUM " + customers);
    Files.move(draft, folder);
  }

  private static List<Append> history(Instant now) {
    DeltaLogWriter.Author nightly = new DeltaLogWriter.Author("nightly-etl", "batch-1");
    DeltaLogWriter.Author stream = new DeltaLogWriter.Author("click-collector", "streaming-1");
    Random random = new Random(7);
    List<Append> appends = new ArrayList<>();
    for (int age = 28; age > 0; age--) {
      Instant day = now.minus(Duration.ofDays(age));
      appends.add(
          new Append("sales.db/orders", day, nightly, 3000 - 60L * age + random.nextInt(900)));
      if (age % 7 == 0) {
        appends.add(
            new Append(
                "sales.db/customers", day.plusSeconds(600), nightly, 4000 + random.nextInt(2000)));
      }
      if (age > 10) {
        appends.add(
            new Append(
                "web.db/sessions", day.plusSeconds(1200), nightly, 800 + random.nextInt(400)));
      }
      for (int burst = 1 + random.nextInt(3); burst > 0; burst--) {
        appends.add(
            new Append(
                "web.db/clicks",
                day.plus(Duration.ofHours(12 - 3L * burst)),
                stream,
                200 + random.nextInt(600)));
      }
    }
    return appends;
  }

  /** One Spark job writes the file of every append. */
  private static void append(SparkSession spark, Path lake, List<Append> appends)
      throws IOException {
    Path staged = lake.resolve(".staged");
    String sizes =
        appends.stream()
            .map(append -> String.valueOf(append.rows()))
            .collect(Collectors.joining(", ", "array(", ")"));
    spark
        .range(0, appends.size() * IDS_PER_APPEND, 1, 1)
        .selectExpr(
            "id",
            "id * 7 % 100 AS customer",
            "round(rand(1) * 500, 2) AS amount",
            "CAST(id DIV " + IDS_PER_APPEND + " AS INT) AS batch")
        .where("id % " + IDS_PER_APPEND + " < " + sizes + "[batch]")
        .write()
        .partitionBy("batch")
        .parquet(staged.toString());
    for (int batch = 0; batch < appends.size(); batch++) {
      Append append = appends.get(batch);
      Path table = Files.createDirectories(lake.resolve(append.table()));
      Path file = table.resolve("part-" + batch + ".parquet");
      try (Stream<Path> written = Files.list(staged.resolve("batch=" + batch))) {
        Files.move(
            written.filter(path -> path.toString().endsWith(".parquet")).findFirst().orElseThrow(),
            file);
      }
      new DeltaLogWriter(table, SCHEMA)
          .commit(
              append.time(),
              append.author(),
              List.of(
                  new DeltaLogWriter.DataFile(
                      file.getFileName().toString(), Files.size(file), append.rows())),
              List.of());
    }
    FileUtils.deleteDirectory(staged.toFile());
  }

  private static String name(Path table) {
    return "delta.`" + table.toString().replace("`", "``") + "`";
  }
}
