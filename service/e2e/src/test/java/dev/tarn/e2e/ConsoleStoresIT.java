package dev.tarn.e2e;

import static dev.tarn.e2e.SharedTarn.DATA;
import static dev.tarn.e2e.SharedTarn.TARN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.OmsRequest;
import dev.tarn.client.model.OmsStore;
import dev.tarn.client.model.Role;
import java.nio.file.Path;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stores in the console, on real Spark. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Browser.DRIVER, matches = ".+")
class ConsoleStoresIT {
  @RegisterExtension final Browser browser = new Browser();

  private Browser declareAndRefresh(String store, Path lake) throws Exception {
    browser.signIn(TARN, TARN.token(Role.ADMIN, "store:" + store, DATA.toString()));
    browser.tab("Stores").awaitText("No store yet").click("New store");
    browser.type("Base location", DATA + "/stores").type("Source", lake + "/**").click("Declare");
    return browser.click("Refresh").awaitState("Succeeded").tab("Stores").click(store);
  }

  private Browser openDemo() throws Exception {
    DemoStore.make();
    return browser.signIn(TARN, TarnProcess.TOKEN).tab("Stores").click(DemoStore.NAME);
  }

  @Test
  void aStoreIsDeclaredEditedAndShowsAFailureBesideItsLastGoodRefresh() throws Exception {
    Path lake = DATA.resolve("edited");
    DeltaTables.append(lake.resolve("db/t"), 2);
    declareAndRefresh("edited", lake).click("Edit").type("Freshness", "3h");
    browser.click("Add a source").type("Source", DATA + "/nowhere/**");
    browser
        .click("Store options")
        .type("Silence limits", "db.t = 36h")
        .click("Save")
        .awaitText("Last good refresh", "3h");
    OmsStore edited = TARN.api.oms().getStore("edited");
    assertThat(edited.getSources()).hasSize(2);
    assertThat(edited.getSilence()).isEqualTo(Map.of("db.t", "36h"));

    browser.click("Refresh").awaitState("Failed").awaitText("Retry what is left");
    browser.tab("Status").awaitText("Failing or stale: 1 store.", "nowhere");
    browser.clickInRow("edited", "a[code]").awaitState("Failed").awaitText("Store refresh");
    browser.back().click("edited").awaitText("Failing", "nowhere", "Last failure");
    assertThat(browser.script("return document.querySelector('dd time').dateTime"))
        .isEqualTo(edited.getLastRefreshedAt().toInstant().toString());

    browser.click("Forget").confirm();
    browser.awaitText("No store yet");
  }

  @Test
  void anOpenPageFillsAtEachRefreshWithEveryDatabaseAndMarksATableThatWasMadeAgain()
      throws Exception {
    Path lake = DATA.resolve("eight");
    for (int i = 1; i <= 8; i++) {
      DeltaTables.append(lake.resolve("db" + i + "/t"), i);
    }
    String store = "{\"baseLocation\": \"%s/stores\", \"sources\": [{\"path\": \"%s/**\"}]}";
    TARN.call("PUT", "/api/v1/oms/stores/eight", store.formatted(DATA, lake));
    browser.signIn(TARN, TarnProcess.TOKEN).open("stores/eight").awaitText("No current table");

    TARN.awaitSuccess(TARN.api.oms().refreshStore("eight", null, new OmsRequest()));

    browser.awaitCharts(4).awaitText("Files36");
    assertThat(browser.legend("Files"))
        .endsWith("db8", "8", "db7", "7", "db6", "6", "db5", "5", "db4", "4", "others", "6")
        .noneMatch(cell -> cell.contains("--"));

    browser.click("Tables").click("db2.t").awaitText("History", "Append");
    FileUtils.deleteDirectory(lake.resolve("db2/t").toFile());
    DeltaTables.append(lake.resolve("db2/t"), 1);
    TARN.awaitSuccess(TARN.api.oms().refreshStore("eight", null, new OmsRequest()));

    browser.awaitText("It was dropped and made again", "Its versions start anew");
    assertThat(browser.texts("td:is([data-title=Version], .divider)"))
        .containsExactly(
            "0\nmade again",
            "Here the table was dropped and made again. Its versions start anew.",
            "1",
            "0");
  }

  @Test
  @Tag("slow")
  void aTableThatIsGoneKeepsItsHistoryAndItsSchemaChanges() throws Exception {
    Path lake = DATA.resolve("going");
    Path table = DeltaTables.append(lake.resolve("db/going"), 3);
    DeltaTables.append(lake.resolve("db/staying"), 1);
    DeltaTables.spark().sql("ALTER TABLE delta.`" + table + "` ADD COLUMNS (colour string)");
    declareAndRefresh("going", lake)
        .click("Schema changes")
        .awaitText("db.going", "Column added", "colour");
    browser.choose("Change", "Column dropped").awaitText("Nothing matches");

    FileUtils.deleteDirectory(table.toFile());
    browser.click("Refresh").awaitState("Succeeded").open("stores/going/tables");
    browser.choose("Condition", "Gone").awaitNoText("db.staying").click("db.going");

    browser.awaitText("Gone", "History", "ADD COLUMNS").awaitCharts(4);
    assertThat(browser.texts("tbody tr:has(time) td:nth-child(2)"))
        .containsExactly("3", "2", "1", "0");
    browser.click("Forget its history").confirm();
    browser.awaitState("Succeeded").awaitText("Forgetting history");
  }

  @Test
  void aFindingIsMendedByItsButtonAndClearsAtTheNextRefresh() throws Exception {
    Path lake = DATA.resolve("mending");
    DeltaTables.spark().range(0, 50, 1, 5).write().format("delta").save(lake + "/db/t");
    declareAndRefresh("mending", lake).click("Upkeep").type("Write at most", "1kB");
    browser.click("Dry run").awaitText("db.t", "Deferred", "1 kB of “Write at most”");

    browser.click("Findings").awaitText("5 of its 5 files").click("Optimize");

    browser.awaitState("Succeeded").awaitText("Store upkeep", "5 → 1", "next refresh");
    browser.open("stores/mending").click("Refresh").awaitState("Succeeded");
    browser.open("stores/mending/findings").awaitText("No findings");
  }

  @Test
  @Tag("slow")
  void everyFindingCanBeReached() throws Exception {
    Path lake = DATA.resolve("crumbs");
    for (int i = 0; i < 30; i++) {
      DeltaTables.append(lake.resolve("db/t" + i), 5);
    }
    declareAndRefresh("crumbs", lake).click("All 30 tables with findings").awaitText("Next");
    Set<String> reached = new HashSet<>(browser.texts(".finding a"));
    reached.addAll(browser.click("Next").awaitText("Previous").texts(".finding a"));

    assertThat(reached).hasSize(30);
  }

  @Test
  void aStoreHasChartsAndItsTablesNamesStayText() throws Exception {
    openDemo().awaitText("Commits per day", "Deletion vectors hide", "nightly-etl").awaitCharts(4);
    browser
        .click("Tables")
        .type("Search", "ONERROR")
        .awaitNoText("sales.orders")
        .click("web." + DemoStore.MARKUP);
    browser.awaitText("History", "6 of its 6 files").awaitCharts(4);

    browser
        .choose("Period", "Last year")
        .type("Search", "write")
        .reload()
        .awaitValue("Period", "1y")
        .awaitValue("Search", "write");

    assertThat(browser.texts("h1")).containsExactly("web." + DemoStore.MARKUP);
    assertThat(browser.texts("main img")).isEmpty();
  }

  @Test
  @Tag("slow")
  void anInsightThatTimesOutLeavesTheRestOfThePage() throws Exception {
    openDemo().awaitCharts(4);
    browser.script(
        """
        const real = fetch;
        window.fetch = (request) => (request.url.includes('/writers')
            ? Promise.resolve(Response.json({ detail: 'Postgres took too long.' }, { status: 422 })) : real(request));""");

    browser
        .click("Jobs")
        .click("Overview")
        .awaitText("Postgres took too long.", "Last good refresh", "Period");
    browser.click("Tables").awaitText("sales.orders");
  }

  @Test
  void aChartOfSeveralYearsNamesThem() throws Exception {
    openDemo().awaitCharts(4);
    browser.script(
        """
        const draw = CanvasRenderingContext2D.prototype.fillText;
        window.drawn = [];
        CanvasRenderingContext2D.prototype.fillText = function (...given) { drawn.push(given[0]); draw.apply(this, given); };""");
    browser.choose("Period", "Last 10 years");

    int now = Year.now(ZoneOffset.UTC).getValue();
    browser.eventually(
        () ->
            assertThat(
                    (Long)
                        browser.script(
                            "return new Set(drawn.filter(text => text > arguments[0] - 11 && text <= arguments[0])).size",
                            now))
                .isGreaterThanOrEqualTo(4));
    browser.reload().awaitValue("Period", "10y");
  }

  @Test
  void theAuditIsFilteredAndHasExactTimes() throws Exception {
    openDemo().expectFailedCalls().click("Audit").type("Search", "sales.orders delete");
    browser.eventually(
        () ->
            assertThat(browser.texts("tbody tr"))
                .singleElement()
                .asString()
                .contains("DELETE", "customer"));
    String shown = browser.texts("tbody time").get(0);
    assertThat(shown).matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3}");

    String time = shown.replace(' ', 'T') + "Z";
    String deletes = "stores/demo/audit?search=sales.orders+DELETE&";
    browser.open(deletes + "from=" + time).awaitText(shown);
    browser.open(deletes + "to=" + time).awaitText("Nothing matches");
    browser.open(deletes + "from=" + time + "&to=2000-01-01T00:00Z");
    browser.awaitFault("Before (UTC)", "Before (UTC): must not be before the start of the period");

    browser.open("stores/demo/audit").type("Search", "Nightly append");
    browser.eventually(
        () ->
            assertThat(browser.texts("tbody tr"))
                .isNotEmpty()
                .allMatch(row -> row.contains("nightly-etl") && row.contains("Append")));

    browser.type("Search", "optimize").awaitNoText("nightly-etl");
    assertThat(browser.texts("td[data-title='Rows written']")).containsOnly("0");
  }
}
