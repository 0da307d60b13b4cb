package dev.tarn.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.oms.OmsConf;
import dev.tarn.contract.oms.OmsFlags;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsStreamResult;
import dev.tarn.contract.oms.OmsTableResult;
import dev.tarn.driver.JobContext;
import dev.tarn.oms.OmsJob;
import dev.tarn.oms.store.DeltaSessions;
import dev.tarn.testing.RecordingReporter;
import dev.tarn.testing.SharedSpark;
import java.util.List;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The metrics stores that earlier releases left are carried on. */
class ReleasedStoreTest {
  private static final String STORE = Archives.ROOT + "/stores/oms";
  private static final String CHECKPOINT =
      STORE + "/_checkpoints/56695dc3-c51c-4cd2-b44f-9a9b68488ab2/deb3fdc95f21b2fd";

  private final SparkSession user = DeltaSessions.open(SharedSpark.get());

  @BeforeAll
  static void vouchForTheMountedDisk() {
    // Only this process writes to it.
    SharedSpark.get()
        .sparkContext()
        .conf()
        .set("spark.tarn.oms.exclusiveLogStore.viewfs", "io.delta.storage.HDFSLogStore");
  }

  @AfterAll
  static void takeItBack() {
    SharedSpark.get().sparkContext().conf().remove("spark.tarn.oms.exclusiveLogStore.viewfs");
  }

  @Test
  void aRefreshGoesOnFromTheCheckpointAndStoresEachCommitOnce() throws Exception {
    Archives.unpack("oms");
    SparkSession.setActiveSession(user);
    for (int id : List.of(3, 4)) {
      user.sql("INSERT INTO delta.`%s/delta/events` VALUES (%d)".formatted(Archives.ROOT, id));
    }

    RecordingReporter reporter = refresh("oms");

    assertThat(reporter.results(OmsTableResult.class))
        .singleElement()
        .satisfies(table -> assertThat(table.commitsIngested()).isEqualTo(2));
    assertThat(reporter.results(OmsStreamResult.class))
        .extracting(OmsStreamResult::checkpoint)
        .containsExactly(CHECKPOINT);
    assertThat(Archives.local(CHECKPOINT + "/commits/2")).exists();
    assertThat(rows("oms/rawactions", "commitInfo IS NOT NULL", "incarnation, commit_version"))
        .containsExactlyInAnyOrder("0 0", "0 1", "0 2", "0 3", "0 4");
    assertThat(rows("oms/commitinfosnapshots", "true", "commit_version, operation, num_files"))
        .containsExactlyInAnyOrder(
            "0 CREATE TABLE 0", "1 WRITE 1", "2 WRITE 2", "3 WRITE 3", "4 WRITE 4");
    assertThat(rows("oms/filelifetimes", "is_live", "added_version"))
        .containsExactlyInAnyOrder("1", "2", "3", "4");
    assertThat(rows("oms/actionsnapshots", "true", "commit_version"))
        .containsExactlyInAnyOrder("1", "2", "2", "3", "3", "3", "4", "4", "4", "4");
  }

  @Test
  void theStoreOf1a30770GetsWhatItsLimitLeftOutAndKeepsItsProgressPastAnExpiryOfMarks()
      throws Exception {
    Archives.unpack("1a30770/oms");
    assertThat(rows("shop/actionsnapshots", "data_path LIKE '%orders'", "commit_version"))
        .containsExactly("1");
    user.sql("INSERT INTO delta.`%s/delta/shop/people` VALUES (3)".formatted(Archives.ROOT));

    assertThat(refresh("shop").results(OmsTableResult.class))
        .extracting(OmsTableResult::commitsIngested)
        .containsExactlyInAnyOrder(0L, 0L, 1L);
    SparkSession.setActiveSession(user);
    user.sql(
        "ALTER TABLE delta.`%s/stores/shop/rawactions` SET TBLPROPERTIES (delta.setTransactionRetentionDuration = 'interval 1 millisecond')"
            .formatted(Archives.ROOT));
    assertThat(refresh("shop").results(OmsTableResult.class))
        .extracting(OmsTableResult::commitsIngested)
        .containsExactly(0L, 0L, 0L);

    // The store is over a day old, so its housekeeping was due. That removes the forgotten version
    // 2
    // of people, now that a later commit holds the table's size.
    assertThat(
            rows(
                "shop/commitinfosnapshots",
                "true",
                "substring_index(path, '/', -1), incarnation, commit_version, operation, num_files"))
        .containsExactlyInAnyOrder(
            "orders 0 0 CREATE TABLE 0",
            "orders 0 1 WRITE 1",
            "orders 0 2 WRITE 2",
            "orders 0 3 WRITE 3",
            "orders 0 4 DELETE 2",
            "people 0 3 WRITE 3",
            "scratch 0 0 CREATE TABLE 0",
            "scratch 0 1 WRITE 1",
            "scratch 1 0 CREATE TABLE 0",
            "scratch 1 1 WRITE 1");
    assertThat(
            rows(
                "shop/actionsnapshots",
                "true GROUP BY data_path, incarnation, commit_version",
                "substring_index(data_path, '/', -1), incarnation, commit_version, count(*)"))
        .containsExactlyInAnyOrder(
            "orders 0 1 1",
            "orders 0 2 2",
            "orders 0 3 3",
            "orders 0 4 2",
            "people 0 3 3",
            "scratch 0 1 1",
            "scratch 1 1 1");
  }

  private static RecordingReporter refresh(String store) {
    Faults faults = new Faults();
    RecordingReporter reporter = new RecordingReporter();
    OmsJob.run(
        new JobContext("job", SharedSpark.get(), AllowedRoots.ANY, reporter),
        OmsFlags.parse(
            OmsStep.REFRESH,
            List.of("--baseLocation=" + Archives.ROOT + "/stores", "--dbName=" + store),
            new OmsConf(List.of(), faults),
            AllowedRoots.ANY,
            faults));
    return reporter;
  }

  private List<String> rows(String table, String filter, String columns) {
    SparkSession.setActiveSession(user);
    return user.sql(
            "SELECT concat_ws(' ', %s) FROM delta.`%s/%s` WHERE %s"
                .formatted(columns, Archives.ROOT + "/stores", table, filter))
        .as(Encoders.STRING())
        .collectAsList();
  }
}
