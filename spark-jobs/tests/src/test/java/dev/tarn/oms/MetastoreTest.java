package dev.tarn.oms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.oms.OmsSource;
import dev.tarn.contract.oms.OmsSourceResult;
import dev.tarn.contract.oms.OmsStatus;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsTableResult;
import dev.tarn.contract.oms.SnapshotMode;
import dev.tarn.oms.store.DeltaSessions;
import dev.tarn.oms.store.Metastore;
import dev.tarn.testing.HiveServer;
import dev.tarn.testing.OddTables;
import dev.tarn.testing.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * A store on an engine with a Hive metastore: a real one if it is installed, or in this process.
 */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MetastoreTest {
  private static final Path lake = SharedSpark.folder("lake");
  private static final Configuration metastore = new Configuration(false);
  private static SparkSession engine;

  @BeforeAll
  static void startEngine() throws Exception {
    metastore.set("hive.exec.scratchdir", lake.resolve("scratch").toString());
    if (HiveServer.isInstalled()) {
      metastore.set("hive.metastore.uris", HiveServer.get().uri());
    } else {
      metastore.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:oms;create=true");
      metastore.set("hive.metastore.schema.verification", "false");
      metastore.set("datanucleus.schema.autoCreateAll", "true");
      System.setProperty("derby.stream.error.file", lake.resolve("derby.log").toString());
    }
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    SparkSession.Builder builder =
        SparkSession.builder()
            .enableHiveSupport()
            .config("spark.sql.warehouse.dir", lake.resolve("warehouse").toString());
    metastore.forEach(setting -> builder.config(setting.getKey(), setting.getValue()));
    engine = builder.getOrCreate();
    SparkSession.setDefaultSession(SharedSpark.get());
  }

  @Test
  void itNamesTheSourcesAndTheStoresTablesAndItsView() throws Exception {
    SparkSession hive = session();
    hive.sql("CREATE DATABASE shop");
    hive.sql("CREATE DATABASE hr");
    hive.sql("CREATE TABLE shop.managed USING delta AS SELECT 1 AS id");
    hive.sql("CREATE TABLE shop.plain USING parquet AS SELECT 1 AS id");
    hive.sql(
        "CREATE TABLE hr.people USING delta LOCATION '%s' AS SELECT 1 AS id"
            .formatted(lake.resolve("else where/staff")));
    TestStore store = new TestStore("sh*", "hr.people");
    store.engine = engine;
    disconnect();

    assertThat(store.refresh().reporter().results(OmsTableResult.class))
        .extracting(OmsTableResult::qualifiedName)
        .containsExactlyInAnyOrder("shop.managed", "hr.people");
    assertThat(session().table("oms.actionsnapshots").count()).isEqualTo(2);

    hive.sql("INSERT INTO shop.managed VALUES (2)");
    store.snapshots = SnapshotMode.VIEW;
    store.refresh();
    SparkSession reader = session();
    assertThat(reader.catalog().getTable("oms.actionsnapshots").tableType()).isEqualTo("VIEW");
    assertThat(
            TestStore.strings(
                reader
                    .table("oms.actionsnapshots")
                    .selectExpr("concat(substring_index(data_path, '/', -1), commit_version)")))
        .containsExactlyInAnyOrder("staff0", "managed0", "managed1", "managed1");
    assertThat(store.table("actionsnapshots").count())
        .as("the table that the view replaced")
        .isZero();

    // By a metastore, a table belongs to its database wherever it lies, and its neighbours do not.
    Logs.append(lake.resolve("else where/neighbour"), 1);
    TestStore scoped = new TestStore("*");
    scoped.engine = engine;
    scoped.scopes = Scopes.parse(List.of("spark_catalog.hr"));
    TestStore.Run run = scoped.refresh();
    assertThat(run.tableNames()).containsExactly("staff");
    assertThat(run.reporter().warnings())
        .anyMatch(warning -> warning.contains("needs the scope spark_catalog.oms"));
    scoped.snapshots = SnapshotMode.VIEW;
    assertThat(scoped.run(OmsStep.REFRESH).error().message()).contains("a view", "needs the scope");
    scoped.scopes = Scopes.ALL;
    assertThat(scoped.run(OmsStep.REFRESH).error().message()).contains("a view", "another table's");

    // A table that is to be skipped stays out, even if its folder is there before its name.
    Logs.append(lake.resolve("warehouse/shop.db/secret"), 1);
    store.sources.add(new OmsSource("shop.secret", 0, true));
    assertThat(store.refresh().tableNames()).contains("managed").doesNotContain("secret");
  }

  /** It runs first, so that the store's CREATE TABLE is the first of the session. */
  @Test
  @Order(1)
  void noTableOfADatabaseStopsItsOthers() throws Exception {
    session().sql("CREATE DATABASE mixed");
    new OddTables(metastore, "mixed")
        .addForeign()
        .addSparks("good", "delta", "file:" + Logs.append(lake.resolve("good"), 1))
        .addSparks("unreachable", "delta", "unknown://bucket/delta")
        .addSparks("unlinked", "delta", "unlinked://bucket/delta");
    TestStore store = new TestStore("mixed");
    store.engine = engine;
    store.scopes = Scopes.parse(List.of("spark_catalog.mixed", "spark_catalog.oms"));
    store.sources.add(new OmsSource("mixed.unions", 0, true));
    disconnect();

    TestStore.Run run = store.run(OmsStep.REFRESH);

    assertThat(store.rawCommits()).containsExactly("good/0/0");
    assertThat(run.reporter().results(OmsSourceResult.class))
        .filteredOn(source -> source.status() == OmsStatus.FAILED)
        .extracting(OmsSourceResult::source, OmsSourceResult::errorCode)
        .containsExactlyInAnyOrder(
            tuple("unknown://bucket/delta", "BAD_SOURCE"),
            tuple("unlinked://bucket/delta", "STORAGE_FAILED"));
    assertThat(session().table("oms.rawactions").count()).isPositive();
    session().sql("DROP DATABASE oms CASCADE");
  }

  /** A look-up by Tarn lets the test's own statements work on a new metastore. */
  private static SparkSession session() {
    SparkSession session = DeltaSessions.open(engine);
    SparkSession.setActiveSession(session);
    new Metastore(session).entriesOf("default");
    return session;
  }

  /** The job then starts with a client as Spark makes it. */
  private static void disconnect() {
    Hive.closeCurrent();
  }
}
