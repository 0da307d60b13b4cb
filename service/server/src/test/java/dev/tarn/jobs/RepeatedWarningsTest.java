package dev.tarn.jobs;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.TestService.tick;
import static dev.tarn.launch.PlayedDriver.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.ConversionBody;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RepeatedWarningsTest {
  private final String schema = newName();
  private final ConversionBody work = conversion(schema).engine("idle");

  @Test
  void aWarningIsGivenWhenItFirstAppliesAndAgainOnlyAfterItHasLapsed() {
    assertThat(shown(submit(work), "a")).containsExactly("a");
    running(submit(work), 1).report(1).failure();
    assertThat(shown(submit(work), "a", "b")).containsExactly("b");

    String third = submit(work);
    assertThat(shown(third, "a")).isEmpty();
    assertThat(get("/api/v1/jobs/" + third + "/logs").raw().body()).contains("WARN As before: a");

    assertThat(shown(submit(work), "a", "b")).containsExactly("b");
    assertThat(shown(submit(work.dryRun()), "a")).containsExactly("a");
  }

  @Test
  void aJobWithNothingToWorkOnAlwaysSaysWhyUnlessAScheduleRepeatsIt() {
    post("/api/v1/schedules", schedule("@yearly").name(schema).runs(work));

    assertThat(shownWithoutResults(tick(schema))).containsExactly("empty");
    assertThat(shownWithoutResults(tick(schema))).isEmpty();
    assertThat(shownWithoutResults(submit(work))).containsExactly("empty");
  }

  private List<String> shown(String id, String... warnings) {
    running(id, 1).report(1).results(schema, "t=UP_TO_DATE").warnings(warnings).success();
    return warningsOf(id);
  }

  private static List<String> shownWithoutResults(String id) {
    running(id, 1).report(1).warnings("empty").success();
    return warningsOf(id);
  }

  private static List<String> warningsOf(String id) {
    return job(id).json().path("warnings").valueStream().map(JsonNode::asString).toList();
  }
}
