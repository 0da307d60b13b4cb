package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.client.ApiClient;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.ScheduleRequest;
import dev.tarn.client.model.Trigger;
import dev.tarn.client.model.UpkeepEntry;
import dev.tarn.client.model.UpkeepRequest;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UpkeepTest {
  private static Upkeep parsed(String line) {
    return CommandLine.populateCommand(new Upkeep(), line.split(" "));
  }

  private static UpkeepSchedule wanted(String line) {
    Upkeep command = parsed(line);
    return UpkeepSchedule.of(command.schedule, command.request());
  }

  private static Schedule known() throws JsonProcessingException {
    return ApiClient.createDefaultObjectMapper()
        .readValue(
            """
            {"name": "mine", "trigger": "COMMIT", "paused": true, "minInterval": "1m",
             "upkeep": {"deletes": "VECTORS", "expireAfter": "7d", "webhook": "***", "conf": {"a": "1"},
               "tables": [{"catalog": "`lake`", "schema": "s", "exclude": ["old"]},
                          {"catalog": "lake", "schema": "u", "table": "t"}]}}
            """,
            Schedule.class);
  }

  @Test
  void anExclusionAppliesToTheSchemasAmongTheNames() {
    UpkeepRequest request =
        parsed("lake.s lake.u.t lake.s.* --exclude a*,b --max-bytes 1.5GB").request();

    assertThat(request.getTables())
        .containsExactly(
            new UpkeepEntry().catalog("lake").schema("s").exclude(List.of("a*", "b")),
            new UpkeepEntry().catalog("lake").schema("u").table("t"));
    assertThat(request.getMaxBytes()).isEqualTo(1_500_000_000L);
  }

  @ParameterizedTest
  @CsvSource({
    "lake.s --max-bytes lots, 2, such as 500MB or 20GB",
    "lake.s --follow --dry-run, 2, --dry-run cannot be combined with --follow",
    "lake.s --min-interval 1m, 2, --min-interval needs --follow",
    "lake.s.t --exclude a, 1, name a schema",
    "lake, 1, write catalog.schema.table"
  })
  void wrongFlagsAreRefused(String line, int status, String message) {
    StringWriter errors = new StringWriter();

    assertThat(
            Tarn.commandLine()
                .setErr(new PrintWriter(errors))
                .execute(("upkeep " + line).split(" ")))
        .isEqualTo(status);
    assertThat(errors.toString()).contains(message);
  }

  @Test
  void aRepeatOfFollowChangesOnlyTheOptionsThatItNames() throws Exception {
    ScheduleRequest request =
        wanted("lake.u.t lake.s --max-bytes 2kB --exclude new --conf b=2").over(known());

    UpkeepRequest expected = known().getUpkeep().maxBytes(2000L).conf(Map.of("a", "1", "b", "2"));
    expected.getTables().get(0).exclude(List.of("new"));
    assertThat(request)
        .isEqualTo(
            new ScheduleRequest()
                .trigger(Trigger.COMMIT)
                .paused(false)
                .minInterval("1m")
                .upkeep(expected));
  }

  @Test
  void aScheduleOfOtherTablesOrOfAnotherJobIsNotOverwritten() {
    assertThatThrownBy(() -> wanted("lake.s --name mine").over(known()))
        .hasMessageContaining("follows lake.s.*, lake.u.t");
    assertThatThrownBy(() -> wanted("lake.s lake.u.t").over(known().upkeep(null)))
        .hasMessageContaining("another kind of job");
  }
}
