package dev.tarn.cli;

import static dev.tarn.cli.Surveys.ended;
import static dev.tarn.cli.Surveys.failed;
import static dev.tarn.cli.Surveys.needing;
import static dev.tarn.cli.Surveys.plain;
import static dev.tarn.cli.Surveys.succeeded;
import static dev.tarn.client.model.Deletes.POSITIONS;
import static dev.tarn.client.model.Deletes.REWRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.JobState;
import dev.tarn.client.model.SurveyRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class NextCommandTest {
  private static final NextCommand OF_SCHEMA =
      new NextCommand(LakeName.parse("lake.s", "survey"), new SurveyRequest(), null);

  @ParameterizedTest
  @ValueSource(strings = {"lake.s", "lake.a.b.*", "lake.`v1.2`.it's $HOME!", "lake.s.json"})
  void aShellPassesTheCommandOnWithTheSurveysNameAndFlags(String name) throws Exception {
    LakeName target = LakeName.parse(name, "survey");
    String column = "a long column name ".repeat(4).strip();
    SurveyRequest request =
        new SurveyRequest()
            .engine("yarn")
            .excludeColumns(List.of("ssn", column))
            .conf(Map.of("spark.x", "a;b"));

    String text =
        new NextCommand(target, request, "http://127.0.0.1:1")
            .after(succeeded(needing("t", POSITIONS)));

    assertThat(text.lines()).allMatch(line -> line.length() <= 120);
    String script = "tarn() { shift; printf '%s\\n' \"$@\"; }" + text.substring(text.indexOf('\n'));
    byte[] words = new ProcessBuilder("sh", "-c", script).start().getInputStream().readAllBytes();
    Convert pasted =
        CommandLine.populateCommand(new Convert(), new String(words, UTF_8).split("\n"));
    assertThat(pasted.recommended.wanted).isTrue();
    assertThat(pasted.run.remote.url).isEqualTo("http://127.0.0.1:1");
    assertThat(pasted.request().getSyncs()).map(LakeName::source).containsExactly(target);
    assertThat(pasted.request())
        .extracting("engine", "excludeColumns", "conf")
        .containsExactly("yarn", request.getExcludeColumns(), request.getConf());
  }

  @Test
  void aSecretIsNotPrinted() {
    SurveyRequest request = new SurveyRequest().conf(Map.of("spark.hadoop.wxd.apikey", "hush"));

    assertThat(
            new NextCommand(OF_SCHEMA.target(), request, null)
                .after(succeeded(needing("t", REWRITE))))
        .contains("Put each secret")
        .endsWith("--conf 'spark.hadoop.wxd.apikey=***'");
  }

  @Test
  void theCommandLeavesOutFailedTablesAndAnUnfinishedSurveyHasNone() {
    assertThat(OF_SCHEMA.after(ended(JobState.FAILED, 2, needing("a", REWRITE), failed("b,c"))))
        .endsWith("\ntarn convert lake.s --as-recommended --exclude 'b?c'");
    assertThat(OF_SCHEMA.after(ended(JobState.FAILED, 2, needing("a", REWRITE))))
        .isEqualTo("The survey did not succeed, so it recommends no command.");
    assertThat(OF_SCHEMA.after(ended(JobState.FAILED, 1, failed("a")))).doesNotContain("No table");
  }

  @Test
  void withNothingToConvertItOffersUpkeepOrNothing() {
    assertThat(OF_SCHEMA.after(succeeded(plain("a").upkeep(REWRITE))))
        .endsWith("\ntarn upkeep lake.s");
    assertThat(OF_SCHEMA.after(succeeded(plain("a"))))
        .isEqualTo("No table needs a conversion or upkeep.");
  }
}
