package dev.tarn.iceberg.upkeep;

import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DEFERRED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DONE;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.FAILED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.PLANNED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.SKIPPED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.UP_TO_DATE;
import static dev.tarn.testing.QuickLocalFileSystem.unreachable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionSpec.Following;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Lake.Outcome;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.Upkeep;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Upkeep of several tables in one job. */
class UpkeepJobTest {

  private final Lake lake = new Lake();

  @Test
  void givesEachTableOfASchemaOneResultAndGoesOnAfterAFailure() {
    lake.create("orders").append(0, 9).deleteByKey(1).sync(Method.MIRROR);
    lake.create("newer", "format-version", "3").append(0, 9).deleteByKey(1);
    lake.create("empty");
    lake.create("tmp_1").append(0, 3).deleteByKey(1);
    lake.create("future", "format-version", "4");
    lake.create("secret", "format-version", "3", "encryption.key-id", "key");
    lake.sql("CREATE VIEW $.recent AS SELECT 1 AS one");
    TableSelection schema =
        new TableSelection(lake.catalogName, lake.schema, null, List.of("tmp_*"));

    Outcome outcome = lake.upkeep(spec(null, schema, named("newer"), named("newer"), schema));

    assertThat(results(outcome))
        .extracting("table", "status", "deleteFilesAfter", "errorCode")
        .containsExactlyInAnyOrder(
            tuple("orders", DONE, 1L, null),
            tuple("newer", DONE, 1L, null),
            tuple("empty", UP_TO_DATE, 0L, null),
            tuple("orders_cow", SKIPPED, null, null),
            tuple("tmp_1", SKIPPED, null, null),
            tuple("recent", SKIPPED, null, null),
            tuple("future", FAILED, null, "UNSUPPORTED_TABLE"),
            tuple("secret", FAILED, null, "UNSUPPORTED_TABLE"));
    assertThat(outcome.reporter().expectedTotal()).isEqualTo(8);
    assertThat(outcome.failure())
        .hasMessageStartingWith("2 of 8 tables failed. Cannot do upkeep on");
    assertThat(
            results(lake.upkeep(spec(null, named("orders_cow"), named("recent"), named("none")))))
        .extracting(result -> result.message().replaceAll(".*: ", ""))
        .containsExactlyInAnyOrder(
            "it is a CoW table that Tarn made.",
            "it is a view.",
            "there is no Iceberg table " + lake.name("none") + ".");
  }

  @Test
  void ranksByGainForCostAndSpendsMaxBytesInThatOrder() {
    lake.create("a_large").append(0, 20_000).deleteByKey(1);
    lake.create("b_fragmented").append(0, 3).append(3, 6).append(6, 9).append(9, 12).deleteByKey(1);
    lake.create("c_small").append(0, 10).deleteByKey(1);
    lake.create("d_clean").append(0, 10);
    TableSelection schema = new TableSelection(lake.catalogName, lake.schema, null, List.of());

    for (boolean dryRun : List.of(true, false)) {
      UpkeepSpec spec =
          new UpkeepSpec(List.of(schema), Deletes.REWRITE, 0.3, null, 5000L, dryRun, null);

      assertThat(results(lake.upkeep(spec)))
          .extracting("table", "rank", "status")
          .containsExactlyInAnyOrder(
              tuple("b_fragmented", 1, dryRun ? PLANNED : DONE),
              tuple("c_small", 2, dryRun ? PLANNED : DONE),
              tuple("a_large", 3, DEFERRED),
              tuple("d_clean", null, UP_TO_DATE));
    }
  }

  @Test
  void aReadOnlyScopeAllowsNone() {
    Source source = lake.create("t").append(0, 3).deleteByKey(1);
    String before = Contents.metadataFile(source.table());
    lake.scopes = Scopes.parse(List.of("read-only:" + lake.catalogName));

    assertThat(new Upkeep(source, Deletes.REWRITE).run().errorCode()).isEqualTo("FORBIDDEN");
    assertThat(Contents.metadataFile(source.table())).isEqualTo(before);
  }

  @Test
  void aJobThatFollowsCommitsIsNotRepeatedForOneTable() {
    lake.create("t").append(0, 3).deleteByKey(1);
    String files = ".*/" + lake.schema + "/t/data/.*";
    UpkeepSpec following = spec(new Following(Duration.ZERO), named("t"));

    Outcome asked = unreachable(files, () -> lake.upkeep(spec(null, named("t"))));
    Outcome caused = unreachable(files, () -> lake.upkeep(following));

    assertThat(asked.failure().error().retryable()).isTrue();
    assertThat(caused.failure().error().retryable()).isFalse();
  }

  private TableSelection named(String table) {
    return TableSelection.of(lake.name(table));
  }

  private static UpkeepSpec spec(Following following, TableSelection... tables) {
    return new UpkeepSpec(List.of(tables), Deletes.VECTORS, 0.3, null, null, false, following);
  }

  private static List<UpkeepResult> results(Outcome outcome) {
    return outcome.reporter().results(UpkeepResult.class);
  }
}
