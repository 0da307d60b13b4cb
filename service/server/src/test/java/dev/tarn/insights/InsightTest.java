package dev.tarn.insights;

import static dev.tarn.oms.PlayedCommit.commit;
import static dev.tarn.oms.PlayedStore.lines;
import static dev.tarn.oms.PlayedStore.seenWithError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.TestService;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.oms.PlayedCommit;
import dev.tarn.oms.PlayedStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each insight on a small history whose answers were worked out from the list below. */
class InsightTest {

  private static final PlayedStore STORE =
      PlayedStore.declare("insights")
          .fill(
              List.of(
                  byEtl("sales.orders", 0, "2026-03-01T10").partitionColumns("day").build(),
                  byEtl("sales.orders", 1, "2026-03-01T11")
                      .bytesWritten(900)
                      .rowsWritten(90)
                      .totalBytes(1000)
                      .numRows(100)
                      .durationMs(50)
                      .build(),
                  commit("sales.orders", 2, "2026-03-02T10")
                      .operation("OPTIMIZE")
                      .noDataChange()
                      .parameter("zOrderBy", "[\"a\",\"b c\"]")
                      .bytesWritten(950)
                      .numFiles(1)
                      .totalBytes(950)
                      .durationMs(700)
                      .build(),
                  commit("sales.orders", 3, "2026-03-03T10")
                      .operation("DELETE")
                      .user("gdpr")
                      .parameter("predicate", "id = 7")
                      .metric("numDeletedRows", "5")
                      .filesRemoved(1)
                      .bytesWritten(0)
                      .rowsWritten(0)
                      .numFiles(1)
                      .totalBytes(950)
                      .build(),
                  withoutFiles("sales.orders", 4, "2026-03-03T11")
                      .operation("VACUUM END")
                      .parameter("status", "COMPLETED")
                      .numFiles(1)
                      .totalBytes(950)
                      .build(),
                  commit("sales.orders", 5, "2026-03-04T10")
                      .operation("DELETE")
                      .user("gdpr")
                      .rowsRemoved(95)
                      .rowsAdded(75)
                      .filesRemoved(1)
                      .bytesWritten(0)
                      .rowsWritten(0)
                      .numFiles(1)
                      .totalBytes(950)
                      .build(),
                  withoutFiles("sales.orders", 6, "2026-03-04T11")
                      .operation("VACUUM END")
                      .parameter("status", "FAILED")
                      .numFiles(1)
                      .smallFiles(1)
                      .surplusFiles(0)
                      .totalBytes(950)
                      .numRows(75)
                      .hiddenRows(25)
                      .partitionColumns("day")
                      .build(),
                  byEtl("sales.refunds", 0, "2026-03-01T12")
                      .clusteringColumns("k")
                      .parameter("mode", "Overwrite")
                      .build(),
                  withoutRowCounts("web.clicks", 0, "2026-03-02T01").build(),
                  withoutRowCounts("web.clicks", 1, "2026-03-02T02").build(),
                  withoutRowCounts("web.clicks", 2, "2026-03-02T03").build(),
                  withoutRowCounts("web.clicks", 3, "2026-03-02T04").build(),
                  withoutRowCounts("web.clicks", 4, "2026-03-02T05").build()));

  @Test
  void activityCountsNoCompactionAsAWriteAndNoUnrecordedRowsAsZero() {
    JsonNode activity = ask("activity");

    assertThat(lines(activity.get("periods"), "start", "commits", "rowsWritten", "bytesWritten"))
        .containsExactly(
            "2026-03-01T00:00:00Z 3 110 1100",
            "2026-03-02T00:00:00Z 6 null 500",
            "2026-03-03T00:00:00Z 2 0 0",
            "2026-03-04T00:00:00Z 2 0 0");
    assertThat(lines(activity.get("tables"), "table", "commits", "rowsWritten"))
        .containsExactly("orders 7 100", "clicks 5 null", "refunds 1 10");
    assertThat(lines(activity.get("databases"), "database", "commits"))
        .containsExactly("sales 8", "web 5");
    assertThat(lines(activity.get("operations"), "operation", "commits"))
        .containsExactly("WRITE 8", "DELETE 2", "VACUUM END 2", "OPTIMIZE 1");
    assertThat(
            lines(
                activity.get("slowestWrites"),
                "version",
                "durationMs",
                "rowsWritten",
                "bytesWritten"))
        .containsExactly("2 700 0 0", "1 50 90 900");
    assertThat(
            lines(ask("audit?table=orders&to=2026-03-03").get("items"), "operation", "rowsWritten"))
        .containsExactly("OPTIMIZE 0", "WRITE 90", "WRITE 10");
    assertThat(
            lines(ask("activity?limit=1").get("largestWrites"), "table", "version", "bytesWritten"))
        .containsExactly("orders 1 900");
  }

  @Test
  void filtersNarrowTheAnswerAndBadOnesAreNamed() {
    assertThat(
            lines(
                ask("activity?interval=HOUR&table=sales.Orders&from=2026-03-01T12:00:00+01:00&to=2026-03-02")
                    .get("periods"),
                "start",
                "commits"))
        .containsExactly("2026-03-01T11:00:00Z 1");
    assertThat(ask("activity?database=web&table=orders").get("periods")).isEmpty();

    String route = PlayedStore.STORES + "insights/insights/growth?";
    assertThat(TestService.get(route + "from=yesterday&to=2026-13-01").wrongFields())
        .containsExactlyInAnyOrder("from", "to");
    assertThat(TestService.get(route + "from=2026-03-02&to=2026-03-01").wrongFields())
        .containsExactly("to");
    assertThat(TestService.get(route + "interval=year").wrongFields()).containsExactly("interval");
    assertThat(TestService.get(route + "limit=0").wrongFields()).containsExactly("limit");
  }

  @Test
  void growthCarriesQuietTablesAlong() {
    JsonNode growth = ask("growth?to=2026-03-03");

    assertThat(lines(growth.get("total"), "totalBytes", "numFiles"))
        .containsExactly("1100 3", "1550 7");
    assertThat(lines(growth.get("databases"), "database")).containsExactly("sales", "web");
    assertThat(lines(growth.at("/databases/0/points"), "totalBytes", "numFiles"))
        .containsExactly("1100 3", "1050 2");
    assertThat(lines(growth.get("tables"), "table")).containsExactly("orders", "clicks", "refunds");
    assertThat(lines(ask("growth?from=2026-03-10").get("total"), "start", "totalBytes"))
        .containsExactly("2026-03-10T00:00:00Z 1550");
  }

  @Test
  void writersAreListedWithTheirTables() {
    JsonNode writers = ask("writers");

    assertThat(lines(writers.get("users"), "name", "commits", "rowsWritten", "tableCount"))
        .containsExactly("null 8 null 2", "etl 3 110 2", "gdpr 2 0 1");
    assertThat(lines(writers.at("/users/1/tables"), "table", "commits"))
        .containsExactly("orders 2", "refunds 1");
    assertThat(lines(writers.get("clusters"), "name", "commits"))
        .containsExactly("null 10", "c1 3");
    assertThat(lines(writers.get("engines"), "name", "lastCommitAt"))
        .contains("Spark 2026-03-01T12:00:00Z");
  }

  @Test
  void theAuditTellsWhatADeleteTouchedAndItsPredicateToAdminsOnly() {
    String route = "audit?operation=delete&table=orders";

    assertThat(
            lines(
                ask(route).get("items"),
                "version",
                "user",
                "predicate",
                "rowsDeleted",
                "filesRemoved",
                "vacuumedSince"))
        .containsExactly("5 gdpr null 20 1 false", "3 gdpr id = 7 5 1 true");
    assertThat(
            lines(
                ask(route + "&limit=1&cursor=" + ask(route + "&limit=1").get("next").asString())
                    .get("items"),
                "version"))
        .containsExactly("3");
    assertThat(
            TestService.call(
                    "GET",
                    PlayedStore.STORES + "insights/insights/" + route,
                    TestService.newToken("viewer"),
                    "")
                .raw()
                .body())
        .contains("gdpr")
        .doesNotContain("id = 7");
    assertThat(lines(ask("audit?table=refunds").get("items"), "rowsDeleted", "rowsUpdated"))
        .containsExactly("null null");
  }

  @Test
  void theAuditFindsAUsersCommitsWithTheirModeAndTheRowsThatTheyRemoved() {
    assertThat(lines(ask("audit?user=GDPR").get("items"), "version", "rowsRemoved"))
        .containsExactly("5 95", "3 0");
    assertThat(lines(ask("audit?user=etl").get("items"), "table", "mode"))
        .containsExactly("refunds Overwrite", "orders null", "orders null");
  }

  @Test
  void aSearchMatchesPartsOfValuesAndNoPredicateOrWildcard() {
    assertThat(lines(ask("audit?search=overWRITE").get("items"), "table"))
        .containsExactly("refunds");
    assertThat(lines(ask("audit?search=dp").get("items"), "version")).containsExactly("5", "3");
    assertThat(lines(ask("audit?search=%20es.ord%20%20ETL").get("items"), "version"))
        .containsExactly("1", "0");
    assertThat(List.of("id%20%3D", "%25", "g_pr", "%5C", "%27"))
        .allSatisfy(words -> assertThat(ask("audit?search=" + words).get("items")).isEmpty());
    assertThat(lines(ask("health?search=ORD").get("items"), "table")).containsExactly("orders");
  }

  @Test
  void theLayoutIsThatOfTheLastCommitBeforeTheGivenTime() {
    assertThat(
            lines(
                ask("layout").get("items"),
                "table",
                "totalBytes",
                "numFiles",
                "partitionColumns",
                "zorderColumns",
                "clusteringColumns",
                "lastWriteAt",
                "lastOptimizeAt",
                "lastVacuumAt"))
        .containsExactly(
            "orders 950 1 [\"day\"] [\"a\",\"b c\"] [] 2026-03-04T10:00:00Z 2026-03-02T10:00:00Z 2026-03-03T11:00:00Z",
            "clicks 500 5 [] [] [] 2026-03-02T05:00:00Z null null",
            "refunds 100 1 [] [] [\"k\"] 2026-03-01T12:00:00Z null null");
    assertThat(
            lines(ask("layout?to=2026-03-02").get("items"), "table", "version", "lastOptimizeAt"))
        .containsExactly("orders 1 null", "refunds 0 null");
  }

  @Test
  void healthGivesEachFindingItsReasonAndItsSql() {
    JsonNode health = ask("health?to=2026-03-05");

    assertThat(health.get("tablesChecked").asInt()).isEqualTo(3);
    assertThat(lines(health.get("items"), "table")).containsExactly("clicks", "orders");
    assertThat(lines(health.at("/items/0/findings"), "kind", "reason", "sql"))
        .containsExactly(
            "SILENCE No write for 3 days; it used to be written every 60 minutes. DESCRIBE HISTORY delta.`s3a://lake/web.db/clicks` LIMIT 20",
            "SMALL_FILES 5 of its 5 files are smaller than 32 MiB. OPTIMIZE delta.`s3a://lake/web.db/clicks`");
    assertThat(lines(health.at("/items/1/findings"), "reason", "sql"))
        .containsExactly(
            "Deletion vectors hide 25 of its 100 stored rows. REORG TABLE delta.`s3a://lake/sales.db/orders` APPLY (PURGE)");
    assertThat(lines(ask("health?to=2026-03-02T07:00:00Z").at("/items/0/findings"), "kind"))
        .containsExactly("SMALL_FILES");
  }

  @Test
  void neitherAWrongClockNorADroppedTableLeavesAStaleSize() {
    PlayedStore store =
        PlayedStore.declare("stale")
            .fill(
                List.of(
                    commit("a.clock", 0, "2026-03-09T10").build(),
                    commit("a.clock", 1, "2026-03-01T10").build(),
                    commit("a.dropped", 0, "2026-03-01T10").build()));
    store.fill(List.of(seenWithError("a.dropped", OmsUpdate.Seen.GONE)));

    assertThat(lines(store.get("/insights/growth").json().get("total"), "totalBytes"))
        .containsExactly("300", "200");
    assertThat(lines(store.get("/insights/layout").json().get("items"), "table"))
        .containsExactly("clock");
    assertThat(lines(store.get("/insights/layout?to=2026-03-02").json().get("items"), "table"))
        .containsExactly("clock", "dropped");
  }

  private static PlayedCommit byEtl(String table, long version, String hour) {
    return commit(table, version, hour).user("etl").cluster("c1").engine("Spark");
  }

  private static PlayedCommit withoutRowCounts(String table, long version, String hour) {
    return commit(table, version, hour)
        .without("rowsAdded")
        .without("rowsWritten")
        .without("numRows");
  }

  private static PlayedCommit withoutFiles(String table, long version, String hour) {
    return commit(table, version, hour).noDataChange().filesAdded(0).bytesWritten(0).rowsWritten(0);
  }

  private static JsonNode ask(String question) {
    return STORE.get("/insights/" + question).json();
  }
}
