package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.client.ApiClient;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.PairOption;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.ScheduleRequest;
import dev.tarn.client.model.Trigger;
import dev.tarn.client.model.WebhookOn;
import dev.tarn.contract.input.Names;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class FollowTest {
  private static FollowSchedule wanted(String line) {
    return CommandLine.populateCommand(new Follow(), line.split(" ")).wanted();
  }

  private static Schedule known() throws JsonProcessingException {
    return ApiClient.createDefaultObjectMapper()
        .readValue(
            """
            {"name": "follow-lake.s.t", "trigger": "COMMIT", "paused": true, "minInterval": "1m",
             "webhookOn": "HEALTH_CHANGE", "scopes": ["lake.s"],
             "conversion": {"webhook": "***", "verify": true, "retain": "7d", "reset": ["RETAIN_COUNT"],
               "conf": {"a": "1", "b": "2"}, "labels": {"team": "shop"},
               "syncs": [{"catalog": "`lake`", "schema": "s", "morTable": "t", "cowTable": "fast",
                          "deletes": "POSITIONS", "freshness": "1h", "primaryKey": ["id"]}]}}
            """,
            Schedule.class);
  }

  @ParameterizedTest
  @CsvSource({
    "lake.sales, follow-lake.sales",
    "lake.sales.* lake.sales, follow-lake.sales",
    "lake.sales.orders --engine local --cow-table fast, follow-lake.sales.orders",
    "lake.sales --engine yarn, follow-lake.sales@yarn",
    "lake.a lake.b --name mine, mine"
  })
  void theNameFollowsFromTheTablesAndTheEngine(String line, String name) {
    assertThat(wanted(line).schedule().name()).isEqualTo(name);
  }

  @Test
  void otherTablesGiveAnotherValidName() {
    String longName = "lake.s." + "x".repeat(200);
    assertThat(
            Stream.of(
                    "lake.a.b",
                    "lake.a.b.*",
                    "lake.`a.b`",
                    "lake.a.b$",
                    "lake.a.b@yarn",
                    "lake.a.b --engine yarn",
                    "lake.a.b lake.c",
                    "lake.a.b lake.d",
                    longName + "1",
                    longName + "2")
                .map(line -> Names.checkTitle(wanted(line).schedule().name())))
        .doesNotHaveDuplicates();
  }

  @Test
  void theOrderOfTheTablesDoesNotMatter() {
    assertThat(wanted("lake.b lake.a").schedule().name())
        .isEqualTo(wanted("lake.a lake.b").schedule().name());
  }

  @Test
  void aRepeatWithNoOptionsOnlyResumes() throws Exception {
    assertThat(wanted("lake.s.t").over(known()))
        .isEqualTo(
            new ScheduleRequest()
                .trigger(Trigger.COMMIT)
                .paused(false)
                .minInterval("1m")
                .webhookOn(WebhookOn.HEALTH_CHANGE)
                .conversion(known().getConversion()));
  }

  @Test
  void aNamedOptionReplacesTheValueOrResetOfTheJobAndOfItsEntries() throws Exception {
    ScheduleRequest request =
        wanted(
                "lake.s.t --deletes VECTORS --retain-count 5 --retain default --freshness 2h --verify=false --conf b=3 --min-interval default")
            .over(known());

    ConversionRequest expected =
        known()
            .getConversion()
            .deletes(Deletes.VECTORS)
            .retainCount(5)
            .retain(null)
            .reset(List.of(PairOption.RETAIN))
            .freshness("2h")
            .verify(false)
            .conf(Map.of("a", "1", "b", "3"));
    expected.getSyncs().get(0).deletes(null).freshness(null);
    assertThat(request.getConversion()).isEqualTo(expected);
    assertThat(request.getMinInterval()).isNull();
  }

  @Test
  void aListOfColumnsStaysUntilEitherListReplacesIt() throws Exception {
    Schedule known = known();
    known.getConversion().columns(List.of("id")).getSyncs().get(0).excludeColumns(List.of("ssn"));

    ConversionRequest kept = wanted("lake.s.t --reset tags").over(known).getConversion();
    ConversionRequest replaced =
        wanted("lake.s.t --exclude-columns pin").over(known).getConversion();

    assertThat(kept.getColumns()).containsExactly("id");
    assertThat(kept.getSyncs().get(0).getExcludeColumns()).containsExactly("ssn");
    assertThat(replaced.getExcludeColumns()).containsExactly("pin");
    assertThat(replaced.getColumns()).isNullOrEmpty();
    assertThat(
            wanted("lake.s.t --columns id")
                .over(known)
                .getConversion()
                .getSyncs()
                .get(0)
                .getExcludeColumns())
        .isNullOrEmpty();
  }

  @Test
  void aResetOfTheKeyTakesItFromTheEntries() throws Exception {
    ConversionRequest job = wanted("lake.s.t --reset primary-key").over(known()).getConversion();

    assertThat(job.getReset()).containsExactly(PairOption.RETAIN_COUNT, PairOption.PRIMARY_KEY);
    assertThat(job.getSyncs().get(0).getPrimaryKey()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "lake.s.other --name x, follows lake.s.t on the engine local",
    "lake.s.t lake.s.other --name x, follows lake.s.t on the engine local",
    "lake.s.t --engine yarn --name x, follows lake.s.t on the engine local",
    "lake.s.t --cow-table other, syncs to lake.s.fast",
    "lake.s.t --cow-schema other, syncs to lake.s.fast"
  })
  void aScheduleOfOtherTablesIsNotOverwritten(String line, String reason) {
    assertThatThrownBy(() -> wanted(line).over(known())).hasMessageContaining(reason);
  }

  @Test
  void aCronScheduleIsNotOverwritten() {
    assertThatThrownBy(() -> wanted("lake.s.t").over(known().trigger(Trigger.CRON)))
        .hasMessageContaining("runs by cron");
  }

  @ParameterizedTest
  @CsvSource({
    "tables.json, Cannot follow the batch file",
    "s3a://ops/tables, Cannot follow the batch file",
    "lake, write catalog.schema.table",
    "lake.s --name a/b, Cannot read --name",
    "lake.s --dry-run, Unknown option"
  })
  void whatCannotBeFollowedIsRefused(String line, String message) {
    assertThatThrownBy(() -> wanted(line)).hasMessageContaining(message);
  }
}
