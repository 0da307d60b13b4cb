package dev.tarn.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.TestService;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.oms.OmsTableResult;
import dev.tarn.conversion.PlayedResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Builds a driver's report. The methods that return the service's answer send it. */
public final class PlayedReport {
  private final PlayedDriver driver;
  private final int number;
  private final List<DriverProtocol.Result> results = new ArrayList<>();
  private @Nullable Integer total;
  private List<String> warnings = List.of();
  private List<String> log = List.of();
  private List<String> items = List.of();
  private boolean heapFull;
  private boolean mustBeAccepted;

  PlayedReport(PlayedDriver driver, int number) {
    this.driver = driver;
    this.number = number;
  }

  /** All of a conversion's results, each given as table=STATUS. */
  public PlayedReport results(String schema, String... tables) {
    return results(
        Arrays.stream(tables)
            .map(table -> table.split("=", 2))
            .map(pair -> PlayedResult.detailed(schema, pair[0], SyncStatus.valueOf(pair[1])))
            .toArray(PlayedResult[]::new));
  }

  /** All of a conversion's results, with their count as the total. */
  public PlayedReport results(PlayedResult... all) {
    Arrays.stream(all).forEach(this::result);
    return total(all.length);
  }

  /** One result, with no total. */
  public PlayedReport result(PlayedResult result) {
    results.add(result.build());
    return this;
  }

  /** A result of any kind, whose status is among its fields. */
  public PlayedReport result(String kind, Map<String, ?> fields) {
    results.add(
        new DriverProtocol.Result(
            String.valueOf(fields.get("table")),
            kind,
            String.valueOf(fields.get("status")),
            JsonMapper.shared().writeValueAsString(fields)));
    return this;
  }

  /** The result of a store's job for the table "t". */
  public PlayedReport storeResult(String status) {
    results.add(new DriverProtocol.Result("t", OmsTableResult.KIND, status, "{}"));
    return this;
  }

  /** An update for the job's feature, which is not listed among the results. */
  public PlayedReport feed(Object update) {
    results.add(
        new DriverProtocol.Result(
            "", DriverProtocol.FEED, "", JsonMapper.shared().writeValueAsString(update)));
    return this;
  }

  public PlayedReport total(int total) {
    this.total = total;
    return this;
  }

  public PlayedReport warnings(String... warnings) {
    this.warnings = List.of(warnings);
    return this;
  }

  public PlayedReport log(String... lines) {
    log = List.of(lines);
    return this;
  }

  public PlayedReport workingOn(String... items) {
    this.items = List.of(items);
    return this;
  }

  public PlayedReport heapFull() {
    heapFull = true;
    return this;
  }

  /** Fails the test unless the service answers 200. */
  public PlayedReport mustBeAccepted() {
    mustBeAccepted = true;
    return this;
  }

  /** Sends it with no outcome, so the attempt goes on. */
  public TestService.Answer send() {
    return sendWith(/* outcome= */ null);
  }

  public TestService.Answer success() {
    return sendWith(new DriverProtocol.Outcome(/* error= */ null, /* reusable= */ true));
  }

  /** A success after which the driver takes no other job. */
  public TestService.Answer successAndExit() {
    return sendWith(new DriverProtocol.Outcome(/* error= */ null, /* reusable= */ false));
  }

  /** A failure that is not retried. */
  public TestService.Answer failure() {
    return fail(new JobError("BOOM", "It broke", /* retryable= */ false));
  }

  public TestService.Answer retryableFailure() {
    return fail(retryable("BOOM"));
  }

  public TestService.Answer outOfMemory() {
    return fail(retryable("OUT_OF_MEMORY"));
  }

  /** The driver says that it is still fit for another job. */
  public TestService.Answer outOfMemoryButReusable() {
    return sendWith(new DriverProtocol.Outcome(retryable("OUT_OF_MEMORY"), /* reusable= */ true));
  }

  private static JobError retryable(String code) {
    return new JobError(code, "It broke", /* retryable= */ true);
  }

  private TestService.Answer fail(JobError error) {
    return sendWith(new DriverProtocol.Outcome(error, /* reusable= */ false));
  }

  private TestService.Answer sendWith(DriverProtocol.@Nullable Outcome outcome) {
    ObjectNode report =
        JsonMapper.shared()
            .valueToTree(
                new DriverProtocol.Report(
                    UUID.fromString(driver.jobId()),
                    driver.attempt(),
                    number,
                    /* sparkApplicationId= */ null,
                    total,
                    results,
                    warnings,
                    log,
                    new DriverProtocol.Load(items, heapFull),
                    outcome));
    // A success leaves its error out.
    if (outcome != null && outcome.error() == null) {
      report.withObjectProperty("outcome").remove("error");
    }
    TestService.Answer answer =
        TestService.call(
            "POST",
            DriverProtocol.BASE + DriverProtocol.REPORT,
            driver.key(),
            JsonMapper.shared().writeValueAsBytes(report));
    if (mustBeAccepted) {
      assertThat(answer.status()).as(answer.raw().body()).isEqualTo(200);
    }
    return answer;
  }
}
