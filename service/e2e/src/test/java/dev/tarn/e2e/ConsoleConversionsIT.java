package dev.tarn.e2e;

import static dev.tarn.e2e.SharedTarn.LAKE;
import static dev.tarn.e2e.SharedTarn.TARN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.Role;
import dev.tarn.client.model.SyncInput;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Conversions in the console, on real Spark. A scope keeps other tests' tables out of view. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Browser.DRIVER, matches = ".+")
class ConsoleConversionsIT {
  @RegisterExtension final Browser browser = new Browser();

  private Browser signIn(String... scopes) throws Exception {
    return browser.signIn(TARN, TARN.token(Role.ADMIN, scopes)).awaitText("Running jobs");
  }

  @Test
  void aConversionIsSubmittedWatchedFoundAgainAndDropped() throws Exception {
    String name = "lake.console." + DemoStore.MARKUP;
    LAKE.create("console", DemoStore.MARKUP, Lake.Delete.POSITION);

    signIn("lake.console").click("New conversion").awaitValue("Schema", "console").click("Convert");
    browser.awaitState("Succeeded").awaitText("1 of 1", name, "Starting attempt 1");
    LAKE.assertConverted("console", DemoStore.MARKUP);

    browser.tab("Jobs").awaitText("Works on", "lake.console.*");
    browser.tab("Conversions").click(name);
    browser.awaitText(
        "Sync time", "Bytes written", "Retained bytes", "Synced", String.valueOf(Lake.LIVE_ROWS));
    browser.awaitCharts(3);

    assertThat(browser.click("Drop the CoW table").confirm()).startsWith("Drop " + name + "_cow?");
    browser
        .awaitState("Succeeded")
        .awaitText("1 dropped")
        .tab("Conversions")
        .awaitText("Nothing is converted yet");
    assertThat(LAKE.exists("console", DemoStore.MARKUP + "_cow")).isFalse();
  }

  @Test
  void aSchemaIsFollowedAndShowsItsLag() throws Exception {
    Table source = LAKE.create("tracked", "t", Lake.Delete.POSITION);
    try {
      signIn("lake.tracked")
          .expectFailedCalls()
          .click("New conversion")
          .choose("Deletes", "Positions")
          .type("Leave out columns", "note")
          .type("Source tags to copy", "eod_*, <b>q</b>")
          .choose("Sync", "Follow");
      browser.type("Name", "tracked").type("Minimum interval", "soon").click("Follow");
      browser.awaitFault(
          "Minimum interval",
          "Minimum interval: must be a duration such as 30s, 5m or 24h, but is 'soon'");
      browser
          .type("Minimum interval", "1h")
          .click("Follow")
          .awaitText("Watching", "lake.tracked.t", "Positions", "level");

      Lake.append(source, 100);
      browser.eventually(
          () ->
              assertThat(browser.texts("td[data-title=Lag]"))
                  .singleElement()
                  .asString()
                  .matches("[\\d.]+ (ms|s|min)"));
      browser.tab("Status").awaitText("the furthest behind first", "lake.tracked.t");
      assertThat(browser.texts("td[data-title=Lag]"))
          .singleElement()
          .asString()
          .matches("[\\d.]+ (ms|s|min)");
      browser
          .back()
          .click("Edit")
          .awaitNoText("Time zone")
          .type("Minimum interval", "0s")
          .click("Save");
      browser
          .awaitText("level")
          .assertNothingIsPushedOff()
          .click("lake.tracked.t")
          .awaitText("Lag before each sync", "Checked", "all but note", "eod_*, <b>q</b>")
          .awaitCharts(4);
      assertThat(Lake.rows(LAKE.load("tracked", "t_cow"))).hasSize(Lake.LIVE_ROWS + 10);

      browser
          .tab("Jobs")
          .awaitText("schedule:tracked")
          .choose("Jobs of schedules", "Left out")
          .awaitText("Nothing matches");
      assertThat(browser.address()).endsWith("#/jobs?scheduled=false");

      browser
          .tab("Schedules")
          .awaitText("On commit")
          .click("Pause")
          .awaitText("Paused")
          .tab("Conversions")
          .awaitText("unknown");
      browser
          .open("schedules/tracked/edit")
          .choose("Trigger", "Cron")
          .type("Cron", "@yearly")
          .click("Save")
          .awaitText("Skipped ticks");
      browser.tab("Conversions").awaitText("not followed");
    } finally {
      TARN.call("DELETE", "/api/v1/schedules/tracked", "");
    }
  }

  @Test
  void theFormSetsTheMethodTheDeletesTheCowTableAndTheFreshness() throws Exception {
    LAKE.create("shown", "t", Lake.Delete.POSITION);
    SharedTarn.SERVING.createSchema("shown");

    signIn("lake.shown", "serving.shown").click("New conversion");
    browser
        .type("Catalog", "lake")
        .type("Schema", "shown")
        .type("Table", "t")
        .type("CoW table", "served");
    browser.choose("Method", "Mirror").type("CoW catalog", "serving");
    browser.choose("Deletes", "Positions").type("Freshness", "90m").click("Convert");

    browser
        .awaitState("Succeeded")
        .awaitText("serving.shown.served")
        .tab("Conversions")
        .click("lake.shown.t");
    browser.awaitText("Converted to serving.shown.served", "Mirror", "Positions", "90m");
    assertThat(Lake.rows(SharedTarn.SERVING.load("shown", "served"))).hasSize(Lake.LIVE_ROWS);

    browser.click("Sync").awaitText("1 up to date", "serving.shown.served").click("lake.shown.t");
    browser.click("Edit").awaitValue("Deletes", "POSITIONS").awaitValue("Freshness", "90m");
    browser
        .type("Leave out columns", "note")
        .type("Freshness", "")
        .click("Save and sync")
        .awaitText("1 synced");
    browser.click("lake.shown.t").awaitText("all but note", "Positions", "never stale");
    assertThat(SharedTarn.SERVING.load("shown", "served").schema().findField("note")).isNull();

    browser
        .expectFailedCalls()
        .click("Edit")
        .type("Or only these columns", "id")
        .click("Save and sync");
    browser.awaitText("cannot be combined with Leave out columns");
    browser.type("Or only these columns", "").type("Leave out columns", "");
    assertThat(browser.click("Save and sync").confirm())
        .startsWith("serving.shown.served may then show columns");
    browser.awaitText("1 synced");
    assertThat(SharedTarn.SERVING.load("shown", "served").schema().findField("note")).isNotNull();
  }

  @Test
  @EnabledIfEnvironmentVariable(named = SparkHomes.INSTALLED, matches = ".+")
  void aPairOfASecondEngineIsMadeFoundAndSyncedOnThatEngine() throws Exception {
    SharedTarn.SERVING.create("older", "t", Lake.Delete.POSITION);

    signIn("serving.older").click("New conversion").choose("Engine", "spark35").click("Convert");
    browser.awaitText("1 synced").click("serving.older.t").click("Sync").awaitText("1 up to date");

    assertThat(browser.texts("dd")).contains("spark35");
    SharedTarn.SERVING.assertConverted("older", "t");
    browser
        .tab("Conversions")
        .awaitText("serving.older.t")
        .choose("Engine", "local")
        .awaitText("Nothing matches");
  }

  @Test
  void aJobShowsItsFailuresFirstOnceAndInTheWordsOfTheForm() throws Exception {
    LAKE.create("mixed", "a", Lake.Delete.POSITION);
    LAKE.create("mixed", "z", Lake.Delete.POSITION);
    LAKE.create("mixed", "z_cow", Lake.Delete.POSITION);
    Job job =
        TARN.run(
            new ConversionRequest()
                .syncs(
                    Stream.of("a", "z")
                        .map(name -> new SyncInput().catalog("lake").schema("mixed").morTable(name))
                        .toList()));

    signIn("lake.mixed").open("jobs/" + job.getId()).awaitText("Choose another “CoW table”");

    assertThat(browser.texts("main").get(0))
        .containsSubsequence(
            "1 of 2 tables failed",
            "lake.mixed.z",
            "Failed",
            "lake.mixed.a",
            "Synced",
            job.getId().toString())
        .containsOnlyOnce("Choose another")
        .doesNotContain("cowTable");
    browser
        .assertNothingIsPushedOff()
        .click("lake.mixed.z")
        .awaitText("Converted to lake.mixed.z_cow", "Failing");
    assertThat(browser.texts("main").get(0)).doesNotContain("cowTable");

    browser
        .open("new/survey")
        .type("Schema", "mixed.mistyped")
        .click("Survey")
        .awaitState("Failed");
    assertThat(browser.awaitText("Why").texts("main button"))
        .doesNotContain("Convert all as recommended");
    assertThat(browser.open("new/drop").type("Table", "mistyped").click("Drop").confirm())
        .contains("mistyped_cow");
    browser.awaitState("Failed");
  }

  @Test
  void aPairShowsItsOptionsAndLeftoversKeepsThemAtASyncAndTurnsIntoAMirror() throws Exception {
    LAKE.create("kept", "t", Lake.Delete.POSITION);
    ConversionRequest register = Lake.request("kept", "t").method(Method.REGISTER).retain("7d");
    TARN.awaitSuccess(TARN.submit(register));
    LAKE.drop("kept", "t_cow");
    TARN.awaitSuccess(TARN.submit(register));

    signIn("lake.kept")
        .tab("Conversions")
        .click("lake.kept.t")
        .awaitText("Register", "7d", "The tag tarn-");
    browser.click("Delete the leftovers").confirm();
    browser
        .awaitState("Succeeded")
        .tab("Conversions")
        .click("lake.kept.t")
        .awaitText("7d")
        .awaitNoText("The tag tarn-");

    browser.click("Sync").awaitText("1 up to date");
    browser
        .tab("Conversions")
        .click("lake.kept.t")
        .click("Turn into a mirror")
        .awaitValue("Method", "MIRROR");
    browser.click("Save and sync").awaitText("1 synced").tab("Conversions").click("lake.kept.t");
    browser.awaitText("Mirror", "7d", "Oldest pin").awaitNoText("Turn into a mirror");
  }

  @Test
  void aSchemaIsSurveyedAndConvertedFromTheSurvey() throws Exception {
    LAKE.create("surveyed", "one", Lake.Delete.POSITION);
    LAKE.create("surveyed", "two", Lake.Delete.VECTOR);

    signIn("lake.surveyed").tab("Conversions").click("Survey a schema").click("Survey");
    browser
        .awaitState("Succeeded")
        .awaitText("2 surveyed", "Mirror, Rewrite")
        .assertNothingIsPushedOff();
    browser
        .clickInRow("surveyed.two", "a[.='Convert']")
        .awaitValue("Table", "two")
        .awaitValue("Deletes", "REWRITE");

    assertThat(browser.back().click("Convert all as recommended").confirm())
        .endsWith("Mirror, Rewrite: 2 tables");
    browser.awaitState("Succeeded").awaitText("2 synced");
    LAKE.assertConverted("surveyed", "one");
    LAKE.assertConverted("surveyed", "two");

    LAKE.create("surveyed", "three", Lake.Delete.POSITION);
    browser.open("new/survey").click("Survey").awaitState("Succeeded").awaitText("Converted");
    assertThat(browser.click("Convert all as recommended").confirm()).endsWith(": 1 table");
    browser.awaitText("1 synced");
  }

  @Test
  void aTableIsKeptUpFromASurveyAndErasedFromItsPairsPage() throws Exception {
    Table source = LAKE.create("owned", "t", Lake.Delete.EQUALITY);
    source
        .manageSnapshots()
        .createTag(DemoStore.MARKUP, source.currentSnapshot().parentId())
        .commit();
    TARN.awaitSuccess(TARN.submit(Lake.request("owned", "t")));

    signIn("lake.owned").open("new/survey").click("Survey").awaitState("Succeeded");
    browser
        .assertNothingIsPushedOff()
        .clickInRow("owned.t", "a[.='Upkeep']")
        .awaitValue("Table", "t");
    browser
        .choose("Deletes", "Rewrite")
        .type("Write at most", "1 GB")
        .click("Dry run")
        .awaitText("1 planned", "1 → 0");
    assertThat(Lake.dataFiles(LAKE.load("owned", "t"), file -> !file.deletes().isEmpty()))
        .isNotEmpty();
    browser
        .click("Run")
        .awaitState("Succeeded")
        .awaitText("1 done", "1 → 0")
        .assertNothingIsPushedOff();

    browser.tab("Conversions").click("lake.owned.t").click("Erase deleted rows").click("Dry run");
    browser
        .awaitText(
            "Tag " + DemoStore.MARKUP + " blocks lake.owned.t.",
            "CoW table of lake.owned.t",
            "What Tarn cannot see")
        .assertNothingIsPushedOff();
    browser.click("Erase").confirm();
    browser.awaitState("Failed").tab("Status");
    browser
        .awaitText(
            "Not erased, because something is in the way: 1 table", "Tag " + DemoStore.MARKUP)
        .assertNothingIsPushedOff();

    browser.open("new/erasure?catalog=lake&schema=owned&table=t");
    source.refresh();
    source.manageSnapshots().removeTag(DemoStore.MARKUP).commit();
    assertThat(browser.click("Erase").confirm())
        .startsWith("Destroy all history of lake.owned.t and its CoW tables?");
    browser.awaitState("Succeeded").awaitText("2 erased");
    LAKE.assertConverted("owned", "t");
    browser.tab("Upkeep").awaitText("1 done").click("Erasures").awaitText("2 erased");
    browser
        .tab("Status")
        .awaitText("No table, schedule or store is failing")
        .awaitNoText("Blocked erasures");
  }

  @Test
  void theFirstPageShowsADroppedSourceAFailedSchemaAndAFailingSchedule() throws Exception {
    LAKE.create("ailing", "dropped", Lake.Delete.POSITION);
    LAKE.create("ailing", "kept", Lake.Delete.POSITION);
    ConversionRequest schema =
        new ConversionRequest().addSyncsItem(new SyncInput().catalog("lake").schema("ailing"));
    TARN.awaitSuccess(TARN.submit(schema));
    signIn("lake.ailing").awaitText("No table, schedule or store is failing or stale.");

    LAKE.drop("ailing", "dropped");
    Job missed = TARN.run(schema);
    browser.awaitText("Failing or stale: 1 table.", "lake.ailing.dropped", "Failing");
    browser
        .clickInRow("ailing.dropped", "a[code]")
        .awaitState("Failed")
        .awaitText(missed.getId().toString(), "its schema no longer has it");

    LAKE.dropSchema("ailing");
    browser
        .tab("Schedules")
        .click("New schedule")
        .type("Name", "ailing")
        .type("Cron", "*/2 * * * * *")
        .click("Create");
    browser.awaitText("Failing", "Its last job failed", "failures in a row");

    browser.tab("Schedules").awaitText("Failing", "has no schema ailing");
    browser.click("Pause").awaitText("Paused", "Failing");
    browser
        .tab("Conversions")
        .eventually(
            () -> assertThat(browser.texts("td .badge")).containsExactly("Failing", "Failing"));
    browser.tab("Status").awaitText("Failing or stale: 2 tables, 1 schedule.");
    browser
        .clickInRow("Its last job failed", "a[code]")
        .awaitState("Failed")
        .awaitText("schedule:ailing");

    browser.tab("Schedules").click("ailing").click("Delete").confirm();
    browser
        .awaitText("No schedules yet")
        .tab("Conversions")
        .click("lake.ailing.kept")
        .click("Forget")
        .confirm();
    browser.click("lake.ailing.dropped").click("Forget").confirm();
    browser.awaitText("Nothing is converted yet");
  }

  @Test
  void aRunningJobIsOnTheFirstPageAndAStaleTableBeforeIt() throws Exception {
    LAKE.create("late", "t", Lake.Delete.POSITION);
    TARN.awaitSuccess(TARN.submit(Lake.request("late", "t").freshness("1ms")));
    String store = "{\"baseLocation\": \"%1$s/stores\", \"sources\": [{\"path\": \"%2$s\"}]}";
    TARN.call(
        "PUT",
        "/api/v1/oms/stores/late",
        store.formatted(SharedTarn.DATA, DeltaTables.append(SharedTarn.DATA.resolve("late/t"), 1)));

    signIn("lake.late", "store:late").tab("Stores").click("late").click("Run a step");
    browser.type("Run continuously, every", "1h").click("Run").awaitState("Running").tab("Status");
    browser.eventually(
        () ->
            assertThat(browser.texts("main").get(0))
                .containsSubsequence(
                    "lake.late.t", "Stale", "No good sync since", "Running jobs", "store:late"));

    browser.clickInRow("store:late", "a[code]").click("Cancel").awaitText("Cancelled by");
    TARN.awaitSuccess(TARN.submit(Lake.request("late", "t").freshness("default")));
  }

  @Test
  void aJobIsCancelledAndRetriedButADropIsNot() throws Exception {
    Job job = TARN.submit(Lake.request("retried", "t").engine("held"));

    signIn("lake.retried")
        .click("Jobs that are waiting")
        .click(job.getId().toString().substring(0, 8));
    browser
        .click("Cancel")
        .click("Retry what is left")
        .awaitState("Queued")
        .awaitText("Retry of", "max-running")
        .click("Cancel")
        .awaitText("Cancelled by")
        .awaitNoText("none so far");
    browser.click(job.getId().toString().substring(0, 8)).awaitText("It was retried as job");
    assertThat(TARN.now(job).getState()).isEqualTo(JobState.CANCELLED);

    LAKE.create("retried", "foreign", Lake.Delete.POSITION);
    browser
        .tab("Conversions")
        .click("Drop a CoW table")
        .type("CoW table", "foreign")
        .click("Drop")
        .confirm();
    browser.awaitState("Failed").awaitText("Cannot rerun a drop").awaitNoText("Retry what is left");
  }
}
