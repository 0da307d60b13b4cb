package dev.tarn.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.contract.input.Fault;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetupFileTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "KEY", "hunter$1${KEY}", "BLANK", "", "TARN_TOKEN", "hunter2", "DB_PASSWORD", "hunter3");

  private static SetupFile read(String yaml) {
    return new SetupFile(yaml.getBytes(UTF_8), ENVIRONMENT);
  }

  private static List<String> faults(SetupFile file, Fault... fromService) {
    return file.faults(List.of(fromService)).stream().map(fault -> fault.in("f")).toList();
  }

  private static JsonNode schedules(String yaml) {
    SetupFile file = read(yaml);
    assertThat(faults(file)).isEmpty();
    return new ObjectMapper().valueToTree(file.sections().get("schedules"));
  }

  private static String withPassword(String value) {
    return "schedules:\n- check:\n    conf:\n      a.password: " + value + "\n";
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "0022", "1_000", "12:30", "1.10", "2026-01-01", "0x1F", ".inf"})
  void aScalarIsSentAsTyped(String text) {
    assertThat(schedules("schedules:\n- name: " + text).at("/0/name").textValue()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "Basic ${KEY}, Basic hunter$1${KEY}",
    "${KEY:-***}, hunter$1${KEY}",
    "${UNSET:-***}, ***",
    "${BLANK:-other}, other",
    "$${KEY}, ${KEY}",
    "${env:HOME}/${spark.app.name}, ${env:HOME}/${spark.app.name}"
  })
  void variablesAreFilledIn(String written, String sent) {
    assertThat(schedules(withPassword(written)).at("/0/check/conf/a.password").asText())
        .isEqualTo(sent);
  }

  @Test
  void aFileCanSendNeitherTarnsTokenNorASecretThatWouldBeShown() {
    SetupFile file =
        read(
            """
            schedules:
            - survey:
                webhook: https://ci.example/${TARN_TOKEN}
                conf:
                  spark.memory.x: ${DB_PASSWORD}
                  spark.memory.y: $${DB_PASSWORD}
            """);

    assertThat(faults(file))
        .satisfiesExactly(
            fault -> assertThat(fault).startsWith("f:3: ").contains("must not name TARN_TOKEN"),
            fault -> assertThat(fault).startsWith("f:5: ").contains("must not name DB_PASSWORD"));
    assertThat(file.sections().toString()).doesNotContain("hunter");
    assertThat(schedules(withPassword("${DB_PASSWORD}")).toString()).contains("hunter3");
  }

  @Test
  void onlyAWebhookAndConfTakeVariables() {
    JsonNode schedule =
        schedules(
                """
                schedules:
                - name: ${KEY}
                  drop:
                    WebHook: ${UNSET:-url}
                    labels: {webhook: "${KEY}"}
                """)
            .get(0);

    assertThat(schedule.at("/drop/WebHook").asText()).isEqualTo("url");
    assertThat(schedule.toString()).doesNotContain("hunter");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${UNSET}",
        "${BLANK}",
        "${hunter-2}",
        "${hunter",
        "*hunter",
        "!hunter",
        "{{hunter}}",
        "{<<: hunter}",
        "!hunter!2 x",
        "!!hunter 2",
        "&hunter",
        "#hunter",
        "@hunter",
        "\"\\Uhunter22\"",
        "hunter: 2",
        "|hunter",
        "\"hunter\\0\""
      })
  void aWrongSecretIsAFaultOfItsLineThatDoesNotShowIt(String written) {
    assertThat(faults(read(withPassword(written))))
        .singleElement()
        .asString()
        .startsWith("f:4: ")
        .doesNotContain("hunter");
  }

  @Test
  void theServicesFaultsJoinTheFilesOwnInLineOrder() {
    SetupFile file =
        read(
            """
            Schedules:
              - name: a
                time_zone: Mars
                conversion:
                  webhook: ${UNSET}
                  conf:
                    spark.a.b: ${KEY}
                  syncs:
                    - schema: s
                name: b
              - oops
            store: []
            """);

    assertThat(
            faults(
                file,
                new Fault("schedules[1].name", "is required"),
                new Fault("schedules[0].conversion.syncs[0].catalog", "is required"),
                new Fault("schedules[0].conversion.conf.spark.a.b", "is 'hunter$1${KEY}'"),
                new Fault("schedules[0].conversion.webhook", "must be a URL"),
                new Fault("schedules[0].timeZone", "is unknown"),
                new Fault("schedules[0].cron", "is required")))
        .containsExactly(
            "f:2: schedules[0].cron: is required",
            "f:3: schedules[0].timeZone: is unknown",
            "f:5: schedules[0].conversion.webhook: needs the variable UNSET, which is unset or empty",
            "f:7: schedules[0].conversion.conf.spark.a.b: is '***'",
            "f:9: schedules[0].conversion.syncs[0].catalog: is required",
            "f:10: Schedules[0].name: is given twice",
            "f:11: schedules[1]: must be an object with a name",
            "f:12: store: is not a known field; the file takes stores and schedules");
  }

  @Test
  void aConfThatTwoSchedulesShareIsFilledInOnceForEach() {
    JsonNode schedules =
        schedules("x-a: &a {conf: {a.password: '${KEY}'}}\nschedules: [{check: *a}, {drop: *a}]");

    assertThat(schedules.findValuesAsText("a.password"))
        .containsExactly("hunter$1${KEY}", "hunter$1${KEY}");
  }

  @Test
  void anEmptyItemIsAFaultOfItsLineAndTheRestIsSent() {
    SetupFile file = read("stores:\n-\n- name: a\n  scopes:\n  -\n");

    assertThat(faults(file))
        .containsExactly("f:2: stores[0]: has no value", "f:5: stores[1].scopes[0]: has no value");
    assertThat(file.sections().toString()).contains("name=a").doesNotContain("null");
  }

  @Test
  void aBlankNeverPublishesAColumnOrAnotherBranch() {
    SetupFile file =
        read(
            """
            schedules:
            - conversion:
                excludeColumns: # ssn
                branch:
                labels: {branch: }
                syncs:
                - Columns: []
                - exclude_columns: ~
            """);

    assertThat(file.faults(List.of())).extracting(LineFault::line).containsExactly(3, 4, 7, 8);
  }

  @Test
  void aBlankNeverWidensAnErasureOrUpkeep() {
    SetupFile file =
        read(
            """
            schedules:
            - erasure:
                table:
                keep: ~
            - upkeep: {tables: [{table: }]}
            - omsUpkeep: {tables: }
            - conversion: {retain: }
            """);

    assertThat(file.faults(List.of()))
        .extracting(LineFault::field)
        .containsExactly(
            "schedules[0].erasure.table",
            "schedules[0].erasure.keep",
            "schedules[1].upkeep.tables[0].table",
            "schedules[2].omsUpkeep.tables");
  }

  @Test
  void anAnchorThatIsMergedWhereItIsDefinedKeepsItsOwnMerge() {
    JsonNode schedules =
        schedules(
            """
            x-base: &base {timeZone: Europe/Berlin, paused: true}
            schedules:
              - <<: &nightly {<<: *base, paused: false}
                name: a
              - <<: [*nightly]
                name: b
            """);

    assertThat(schedules.findValuesAsText("timeZone"))
        .containsExactly("Europe/Berlin", "Europe/Berlin");
    assertThat(schedules.findValuesAsText("paused")).containsExactly("false", "false");
  }

  @Test
  void ownKeysWinOverMergedOnesAndEarlierMergesOverLater() {
    JsonNode schedules =
        schedules(
            "x-a: &a {cron: a, name: a}\nx-b: &b {cron: b, paused: b}\nschedules:\n"
                + "- {<<: [*a, *b], name: own}\n".repeat(200));

    assertThat(schedules).hasSize(200);
    assertThat(schedules.get(199))
        .isEqualTo(
            new ObjectMapper().valueToTree(Map.of("name", "own", "cron", "a", "paused", "b")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | f: is empty",
        "'# nothing~---~' | f: is empty",
        "{} | f: has neither",
        "x-a: 1 | f: has neither",
        "schedules: | f:1: schedules: must be a list",
        "- name: a | f:1: must be an object",
        "stores: []~---~schedules: [] | f:3: a second YAML document",
        "schedules:~- cron: * * * * * | in quotes",
        "schedules:~- cron: */5 * * * * | in quotes",
        "schedules:~- cron: @daily | in quotes",
        "schedules:~- drop: {webhook: ${KEY}} | in quotes",
        "schedules:~\t- name: a | f:2: is not valid YAML at column 1: found a tab",
        "schedules:~- name: a\7b | f:2: holds the control character U+0007",
        "stores:~- name:\u00A0a~  engine: b | f:2: holds a no-break space",
        "```yaml~stores: []~``` | f:1: is a Markdown fence",
        "schedules: [&a {drop: *a}] | its own alias",
        "schedules: [&a {<<: *a}] | its own alias"
      })
  void aFileThatCannotBeMeantSendsNothing(String yaml, String fault) {
    SetupFile file = read(yaml.replace('~', '\n'));

    assertThat(file.sections()).isEmpty();
    assertThat(faults(file)).singleElement().asString().contains(fault);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{a: [%1$s, %1$s, %1$s]}", "{<<: [%1$s, %1$s, %1$s]}"})
  void aliasesCannotOutgrowTheSizeLimit(String level) {
    StringBuilder yaml = new StringBuilder("x-0: &n0 {}\n");
    for (int i = 1; i <= 20; i++) {
      yaml.append("x-%s: &n%1$s %s\n".formatted(i, level.formatted("*n" + (i - 1))));
    }

    assertThat(faults(read(yaml + "schedules: [*n20]")))
        .containsExactly("f: is larger than 4 MB once its aliases are filled in");
  }

  @Test
  void aLargeFileIsRefused() {
    assertThat(faults(read("stores: []\n" + "#\n".repeat(2 << 20))))
        .containsExactly("f: is larger than 4 MB");
  }

  @Test
  void unicodeIsReadAndOtherEncodingsAreNamed() {
    String yaml = "schedules:\r\n- name: café\r\n";

    assertThat(new SetupFile(yaml.getBytes(UTF_16), Map.of()).sections())
        .isEqualTo(read("\uFEFF" + yaml).sections())
        .isEqualTo(Map.of("schedules", List.of(Map.of("name", "café"))));
    assertThat(faults(new SetupFile(yaml.getBytes(ISO_8859_1), Map.of())))
        .containsExactly("f: is not UTF-8 text; save it as UTF-8");
  }
}
