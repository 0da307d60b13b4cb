package dev.tarn.driver;

import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.watch.WatchReply;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.contract.watch.WatchReport.ScheduleState;
import java.time.Duration;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A watcher's life: it carries reports to the service, and the answers back. */
record WatchLoop(ServiceClient service, Redactor redactor) {
  private static final Logger LOG = LoggerFactory.getLogger(WatchLoop.class);

  /** Returns what ended the watcher, or null if the service did. */
  @Nullable JobError run(Map<String, String> conf)
      throws ServiceClient.Dismissed, InterruptedException {
    JobError error;
    try (SparkSession spark = Sessions.start(conf);
        Watcher watcher = watcherOn(spark)) {
      relay(watcher);
      return null;
    } catch (ServiceClient.Dismissed | InterruptedException e) {
      throw e;
    } catch (JobFailure e) {
      error = e.error();
    } catch (Exception | LinkageError e) {
      LOG.error("The watcher failed", e);
      error = new JobError("DRIVER_ERROR", "The watcher failed: " + e, true);
    }
    // Spark has stopped, so this is the last line of output, which the service quotes.
    LOG.error("{}: {}", error.code(), error.message());
    return new JobError(error.code(), redactor.clean(error.message()), error.retryable());
  }

  private static Watcher watcherOn(SparkSession spark) {
    return JobPlugin.all().stream()
        .flatMap(plugin -> plugin.watcher(spark).stream())
        .findFirst()
        .orElseThrow();
  }

  /** Returns when the service ends the watcher. */
  void relay(Watcher watcher) throws ServiceClient.Dismissed, InterruptedException {
    while (true) {
      WatchReport report = watcher.awaitReport();
      long taken = System.nanoTime();
      WatchReply reply =
          service.watch(() -> toSend(report, Duration.ofNanos(System.nanoTime() - taken)));
      if (reply == null) {
        return;
      }
      watcher.accept(reply);
    }
  }

  /** A report that had to wait for the service must not pass its sightings off as fresh. */
  private WatchReport toSend(WatchReport report, Duration waited) {
    return new WatchReport(
        report.listVersion(),
        report.sightings().stream().map(sighting -> sighting.olderBy(waited)).toList(),
        report.writes(),
        report.schedules().stream().map(this::cleaned).toList());
  }

  private ScheduleState cleaned(ScheduleState state) {
    return state.problem() == null
        ? state
        : new ScheduleState(
            state.id(), state.version(), state.sawAll(), redactor.clean(state.problem()));
  }
}
