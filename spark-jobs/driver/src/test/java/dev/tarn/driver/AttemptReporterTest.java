package dev.tarn.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.input.AllowedRoots;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AttemptReporterTest {
  private final AttemptReporter reporter =
      new AttemptReporter(
          new DriverProtocol.Assignment(
              UUID.randomUUID(),
              1,
              "ANY",
              "{}",
              Map.of(),
              AllowedRoots.ANY,
              Duration.ofMinutes(5),
              List.of(),
              Scopes.ALL),
          new Redactor(Map.of()));

  @Test
  void aFlushWaitsForAReportThatWasTakenAfterIt() throws InterruptedException {
    reporter.take(null, false);
    reporter.begin("t");
    CompletableFuture<Void> flush = CompletableFuture.runAsync(reporter::flush);
    reporter.awaitNews();
    reporter.delivered();

    assertThat(reporter.take(null, false).load().suspects()).containsExactly("t");
    assertThat(flush).isNotDone();
    reporter.delivered();
    flush.join();
  }

  @Test
  void whatFailsWhileTheJvmExitsIsNotTold() throws InterruptedException {
    reporter.begin("culprit");
    CompletableFuture<Void> exit = CompletableFuture.runAsync(reporter::lastWords);
    reporter.awaitNews();
    JobError error = new JobError("TABLES_FAILED", "Spark was shut down", true);
    reporter.clear("culprit");
    reporter.begin("next");
    reporter.result("next", "any", SyncStatus.FAILED, error);

    DriverProtocol.Report last = reporter.take(new DriverProtocol.Outcome(error, false), true);
    reporter.delivered();
    exit.join();

    assertThat(last.load()).isEqualTo(new DriverProtocol.Load(List.of("culprit"), true));
    assertThat(last.results()).isEmpty();
    assertThat(last.outcome()).isNull();
  }
}
