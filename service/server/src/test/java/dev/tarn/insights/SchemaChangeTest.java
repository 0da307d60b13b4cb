package dev.tarn.insights;

import static dev.tarn.contract.oms.OmsSchemaChange.SchemaChangeKind.COLUMN_ADDED;
import static dev.tarn.contract.oms.OmsSchemaChange.SchemaChangeKind.COLUMN_RENAMED;
import static dev.tarn.contract.oms.OmsSchemaChange.SchemaChangeKind.PROPERTY_CHANGED;
import static dev.tarn.oms.PlayedCommit.commit;
import static dev.tarn.oms.PlayedStore.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.TestService;
import dev.tarn.contract.oms.OmsSchemaChange;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.oms.PlayedStore;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaChangeTest {
  private static final String ROUTE = "/insights/schema-changes";
  private static final OmsSchemaChange ADDED =
      new OmsSchemaChange("a.t-id", 0, 1, 0, COLUMN_ADDED, "mail", /* before= */ null, "string");

  private static final PlayedStore STORE =
      PlayedStore.declare("changes")
          .fill(
              List.of(
                  commit("a.t", 1, "2026-03-01T10").operation("ADD COLUMNS").user("ann").build(),
                  commit("a.t", 2, "2026-03-02T10").operation("RENAME COLUMN").user("bob").build(),
                  commit("b.u", 5, "2026-03-03T10").operation("SET TBLPROPERTIES").build(),
                  ADDED,
                  ADDED,
                  new OmsSchemaChange("a.t-id", 0, 2, 0, COLUMN_RENAMED, "email", "mail", "email"),
                  property(0, "delta.logRetentionDuration", "interval 9 days"),
                  property(1, "delta.constraints.vip", "name <> Ann"),
                  property(2, "feed.url", "hunter2")));

  private static OmsSchemaChange property(int position, String name, String value) {
    return new OmsSchemaChange("b.u-id", 0, 5, position, PROPERTY_CHANGED, name, "old", value);
  }

  @Test
  void changesComeNewestFirstWithTheirCommits() {
    assertThat(
            lines(
                STORE.get(ROUTE + "?database=a").json().get("items"),
                "timestamp",
                "operation",
                "user",
                "kind",
                "name",
                "before",
                "after"))
        .containsExactly(
            "2026-03-02T10:00:00Z RENAME COLUMN bob COLUMN_RENAMED email mail email",
            "2026-03-01T10:00:00Z ADD COLUMNS ann COLUMN_ADDED mail null string");
    String next = STORE.get(ROUTE + "?limit=2").text("/next");
    assertThat(STORE.get(ROUTE + "?limit=2&cursor=" + next).items("name"))
        .containsExactly("feed.url", "email");
  }

  @Test
  void theyAreFoundByKindTimeAndEitherNameOfAColumn() {
    assertThat(
            List.of(
                "column=MAIL",
                "column=email",
                "search=AIL%20bo",
                "search=hunter",
                "kind=COLUMN_ADDED,COLUMN_DROPPED",
                "from=2026-03-02&to=2026-03-03"))
        .map(filter -> String.join(" ", STORE.get(ROUTE + "?" + filter).items("version")))
        .containsExactly("2 1", "2", "2", "", "1", "2");
    assertThat(TestService.get(PlayedStore.STORES + "changes" + ROUTE + "?kind=GONE").wrongFields())
        .containsExactly("kind");
  }

  @Test
  void onlyAdminsSeeThePropertiesThatAreNotKnownToBeHarmless() {
    String route = PlayedStore.STORES + "changes" + ROUTE + "?table=u";
    TestService.Answer operators =
        TestService.call("GET", route, TestService.newToken("operator"), "");

    assertThat(lines(operators.json().get("items"), "before", "after", "withheld"))
        .containsExactly("old interval 9 days false", "null null true", "null null true");
    assertThat(TestService.get(route).items("after"))
        .containsExactly("interval 9 days", "name <> Ann", "hunter2");
  }

  @Test
  void theirWatermarkIsTheirOwnAndStartsAnewWithTheLake() {
    PlayedStore store = PlayedStore.declare(TestService.newName());
    PlayedStore.Run first = store.start("process");
    first.finish(
        List.of(
            first.hello("lake"),
            first.caughtUp("lake", 0, 9),
            changesCaughtUp(first, 0, 4),
            changesCaughtUp(first, 6, 9)));
    PlayedStore.Run second = store.start("process");
    second.finish(List.of(second.hello("new lake")));
    PlayedStore.Run third = store.start("process");
    third.finish(List.of());

    assertThat(List.of(first, second, third))
        .map(run -> run.spec().registration().changesThrough())
        .containsExactly(0L, 4L, 0L);
  }

  private static OmsUpdate.Message changesCaughtUp(PlayedStore.Run run, long after, long through) {
    return run.about("lake", new OmsUpdate.ChangesSent(after, through));
  }
}
