package dev.tarn.oms;

import static dev.tarn.oms.TestStore.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.oms.OmsSource;
import dev.tarn.contract.oms.OmsSourceResult;
import dev.tarn.contract.oms.OmsStatus;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsStreamResult;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SourcesTest {
  private final Path lake = SharedSpark.folder("lake");

  @Test
  void allKindsOfSourceWorkWithoutAMetastoreAndBadOnesAreNamed() throws IOException {
    Path warehouse =
        Path.of(
            new org.apache.hadoop.fs.Path(SPARK.conf().get("spark.sql.warehouse.dir"))
                .toUri()
                .getPath());
    Stream.of("oms_one.db/t1", "oms_one.db/secret", "oms_two.db/t2", "other_oms.db/t3")
        .forEach(table -> Logs.append(warehouse.resolve(table), 1));
    Stream.of("path/t4", "tree/x/y/t5", "by_sql/t6")
        .forEach(table -> Logs.append(lake.resolve(table), 1));
    Path outside = Logs.append(SharedSpark.folder("outside").resolve("t7"), 1);
    Files.createSymbolicLink(lake.resolve("path/link"), outside);
    TestStore store =
        new TestStore(
            lake.resolve("tree"),
            List.of(
                "oms_*",
                "other_oms.t3",
                lake.resolve("path/t4"),
                lake + "/tree/**",
                "nowhere",
                lake.resolve("absent"),
                outside));
    store.sources.add(new OmsSource("oms_one.secret", 0, true));
    store.sources.add(new OmsSource("oms_one.secert", 0, true));
    store.roots = new AllowedRoots(List.of(lake.toString(), warehouse.toString()));
    store.run(OmsStep.INITIALIZE).succeeded();
    SPARK.sql(
        "INSERT INTO %s VALUES ('%s', false, map('wildCardLevel', '-1'))"
            .formatted(store.sqlName("sourceconfig"), lake.resolve("by_sql/t6")));
    store.sources.add(new OmsSource("a.b.c", 0, false));

    TestStore.Run run = store.run(OmsStep.INGEST);

    assertThat(run.reporter().warnings())
        .singleElement()
        .asString()
        .startsWith("The skipped source 'oms_one.secert' matches no Delta table");
    assertThat(run.reporter().results(OmsSourceResult.class))
        .filteredOn(source -> source.status() == OmsStatus.FAILED)
        .extracting(OmsSourceResult::source, OmsSourceResult::errorCode)
        .containsExactlyInAnyOrder(
            tuple("nowhere", "SOURCE_NOT_FOUND"),
            tuple(lake + "/absent", "SOURCE_NOT_FOUND"),
            tuple(outside.toString(), "BAD_SOURCE"),
            tuple("a.b.c", "BAD_SOURCE"));
    assertThat(store.rawCommits())
        .containsExactlyInAnyOrder("t1/0/0", "t2/0/0", "t3/0/0", "t4/0/0", "t5/0/0", "t6/0/0");
    assertThat(run.table(warehouse.resolve("oms_two.db/t2")).qualifiedName())
        .isEqualTo("oms_two.t2");
    assertThat(store.table("sourceconfig").count()).isEqualTo(store.sources.size() + 1);
  }

  @Test
  void widerWildcardsTakeInNarrowerOnesAndStreamsOutOfRangeAreNamed() {
    Stream.of(
            "w/a.db/t1",
            "w/a.db/t2",
            "w/b.db/t3",
            "x/c.db/t4",
            "x/c.db/t5",
            "y [1]/d.db/t6",
            "y [1]/d.db/unwatched")
        .forEach(table -> Logs.append(lake.resolve(table), 1));
    TestStore store = new TestStore(lake.resolve("w"), List.of());
    Map.of("w/a.db/t1", 1, "w/a.db/t2", -1, "w/b.db/t3", 0, "x/c.db/t4", 0, "y [1]/d.db/t6", -1)
        .forEach(
            (table, level) -> store.sources.add(new OmsSource(lake + "/" + table, level, false)));

    TestStore.Run run =
        store.run(OmsStep.INGEST, "--startingStream=2", "--endingStream=2").succeeded();

    assertThat(run.streams())
        .extracting(
            OmsStreamResult::number,
            stream -> stream.wildCardPath().replace("file:" + lake, ""),
            OmsStreamResult::status)
        .containsExactlyInAnyOrder(
            tuple(1, "/w/*/*/_delta_log/*.json", OmsStatus.SKIPPED),
            tuple(2, "/x/c.db/*/_delta_log/*.json", OmsStatus.SUCCEEDED),
            tuple(3, "/y \\[1\\]/d.db/t6/_delta_log/*.json", OmsStatus.SKIPPED));
    assertThat(run.reporter().warnings())
        .singleElement()
        .asString()
        .startsWith("2 of 3 streams were not run");
    assertThat(run.tableNames()).containsExactlyInAnyOrder("t4", "t5");
    // The store lies under the first wildcard, and must not follow itself.
    assertThat(store.run(OmsStep.INGEST, "--skipPathConfig").succeeded().tableNames())
        .containsExactlyInAnyOrder("t1", "t2", "t3", "t4", "t5", "t6");
  }

  @Test
  @Tag("slow")
  void refreshCoversMoreStreamsThanRunAtOnce() {
    TestStore store = new TestStore();
    Map<String, Integer> tables = new HashMap<>();
    for (int i = 0; i < 53; i++) {
      store.sources.add(new OmsSource(Logs.append(lake.resolve("t" + i), 1).toString(), -1, false));
      tables.put("t" + i, 1);
    }

    assertThat(store.refresh().streams())
        .extracting(OmsStreamResult::checkpoint)
        .doesNotHaveDuplicates()
        .hasSize(53);

    Logs.assertHolds(store, tables);
  }

  @Test
  void aTableThatIsSkippedInPathconfigStaysOutAndOneThatIsGoneIsReported() {
    Stream.of("kept", "secret").forEach(table -> Logs.append(lake.resolve(table), 1));
    TestStore store = new TestStore(lake + "/**");
    store.run(OmsStep.CONFIGURE_PATHS).succeeded();
    // On Spark 3.5, Iceberg's SQL extension fails on an UPDATE of a Delta table.
    String pathconfig = store.sqlName("pathconfig");
    SPARK
        .sql("SELECT * FROM " + pathconfig)
        .withColumn("skipProcessing", functions.expr("path LIKE '%/secret'"))
        .localCheckpoint()
        .createOrReplaceTempView("edited");
    SPARK.sql("INSERT OVERWRITE " + pathconfig + " SELECT * FROM edited");
    store.knownTables = List.of("file:" + lake + "/kept", "file:" + lake + "/dropped");

    TestStore.Run run = store.run(OmsStep.INGEST).succeeded();

    assertThat(run.tableNames()).containsExactly("kept");
    assertThat(run.fed(OmsUpdate.Seen.class))
        .filteredOn(table -> OmsUpdate.Seen.GONE.equals(table.errorCode()))
        .extracting(OmsUpdate.Seen::path)
        .containsExactly("file:" + lake + "/dropped");
  }
}
