package dev.tarn.conversion;

import static dev.tarn.TestService.get;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.launch.PlayedDriver.SUCCESS;
import static dev.tarn.launch.PlayedDriver.failure;
import static dev.tarn.launch.PlayedDriver.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.launch.PlayedDriver;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** A CoW table is known by its own catalog, which need not be its source's. */
class OtherCatalogTest {
  private static final String TABLE = "'morTable': 't'";

  private final String schema = "s" + UUID.randomUUID().toString().substring(0, 8);

  @Test
  void mirrorsOfOneSourceInTwoCatalogsAreTwoPairs() {
    running(mirror(entry("lake", "east", TABLE), entry("lake", "west", TABLE)), 1)
        .report(1, results("lake east SYNCED", "lake west SYNCED"), SUCCESS);

    assertThat(pairs()).containsExactly("lake east", "lake west");
    assertThat(get("/actuator/prometheus").raw().body().lines())
        .filteredOn(line -> line.startsWith("tarn_table_sync_age_seconds") && line.contains(schema))
        .hasSize(2)
        .anyMatch(line -> line.contains("{catalog=\"lake\",cow_catalog=\"west\""));
  }

  @Test
  void aFailedTryFromAnotherSourceCatalogLeavesAWorkingPairAlone() {
    running(mirror(entry("lake", "east", TABLE)), 1)
        .report(1, results("lake east SYNCED"), SUCCESS);

    running(mirror(entry("other", "east", TABLE)), 1)
        .report(1, results("other east FAILED"), failure(false));

    assertThat(pairs()).containsExactly("lake east");
    assertThat(
            get("/api/v1/conversions/tables?schema=" + schema)
                .json()
                .at("/items/0/lastError")
                .isNull())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {TABLE, ""})
  void jobsWaitForEachOtherOnlyInTheSameCowCatalog(String table) {
    PlayedDriver first = running(mirror(entry("lake", "east", table)), 1);
    String sameTarget = mirror(entry("other", "east", TABLE));

    running(mirror(entry("lake", "west", table)), 1).report(1, SUCCESS);
    assertThat(job(sameTarget).text("/state")).isEqualTo("QUEUED");

    first.report(1, SUCCESS);
    running(sameTarget, 1).report(1, SUCCESS);
  }

  @ParameterizedTest
  @ValueSource(strings = {TABLE, ""})
  void aRerunTakesOnlyTheCatalogThatFailed(String table) {
    String id = mirror(entry("lake", "east", table), entry("lake", "west", table));
    running(id, 1).report(1, results("lake east SYNCED", "lake west FAILED"), failure(false));

    PlayedDriver rerun = running(post("/api/v1/jobs/" + id + "/rerun", "").text("/id"), 1);

    assertThat(spec(rerun, ConversionSpec.class).syncs())
        .extracting(SyncEntry::cowCatalog)
        .containsExactly("west");
    rerun.report(1, SUCCESS);
  }

  @Test
  void aDropFindsTheSourceInItsOwnCatalogAndRemovesOnePair() {
    running(mirror(entry("lake", "east", TABLE), entry("lake", "west", TABLE)), 1)
        .report(1, results("lake east SYNCED", "lake west SYNCED"), SUCCESS);

    for (String names :
        List.of(
            "'catalog': 'lake', 'cowCatalog': 'east', " + TABLE,
            "'catalog': 'east', 'cowTable': 't_cow'")) {
      PlayedDriver drop =
          running(
              post(
                      "/api/v1/conversions/drop",
                      "{'schema': '%s', 'engine': 'idle', %s}".formatted(schema, names))
                  .text("/id"),
              1);
      DropSpec spec = spec(drop, DropSpec.class);
      assertThat(spec.cowTable()).hasToString("east." + schema + ".t_cow");
      assertThat(spec.source()).hasToString("lake." + schema + ".t");
      drop.report(1, results("lake east DROPPED"), SUCCESS);
      assertThat(pairs()).containsExactly("lake west");

      running(mirror(entry("lake", "east", TABLE)), 1)
          .report(1, results("lake east SYNCED"), SUCCESS);
    }
  }

  private String entry(String catalog, String cowCatalog, String table) {
    return "{'catalog': '%s', 'cowCatalog': '%s', 'schema': '%s', %s}"
        .formatted(catalog, cowCatalog, schema, table);
  }

  private static String mirror(String... entries) {
    return submit(
        "{'method': 'MIRROR', 'engine': 'idle', 'syncs': [%s]}"
            .formatted(String.join(",", entries)));
  }

  /** A report's fields for results of the table t, each given as "catalog cowCatalog STATUS". */
  private String results(String... results) {
    return Arrays.stream(results)
        .map(result -> result.split(" ", -1))
        .map(
            words -> {
              String body =
                  """
              {"catalog": "%s", "cowCatalog": "%s", "status": "%s", "schema": "%4$s", "cowSchema": "%4$s",
               "morTable": "t", "cowTable": "t_cow", "startedAt": "2026-01-01T00:00:00Z", "durationMs": 1}
              """
                      .formatted(words[0], words[1], words[2], schema);
              return "{'key': '%s', 'kind': 'conversion', 'status': '%s', 'body': %s}"
                  .formatted(words[1], words[2], JsonMapper.shared().writeValueAsString(body));
            })
        .collect(Collectors.joining(",", "'total': " + results.length + ", 'results': [", "]"));
  }

  private List<String> pairs() {
    return get("/api/v1/conversions/tables?schema=" + schema)
        .json()
        .path("items")
        .valueStream()
        .map(pair -> pair.path("catalog").asString() + " " + pair.path("cowCatalog").asString())
        .toList();
  }

  private static <T> T spec(PlayedDriver driver, Class<T> type) {
    return JsonMapper.shared().readValue(driver.next().text("/assignment/spec"), type);
  }
}
