package dev.tarn.driver;

import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.driver.Shortage;
import dev.tarn.driver.storage.MissingJar;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the bundled job that a type names, and says how it ended. */
final class Jobs {
  private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

  private Jobs() {}

  static Consumer<JobContext> of(String type, String spec) {
    return JobPlugin.all().stream()
        .flatMap(plugin -> Stream.ofNullable(plugin.jobs().get(type)))
        .findFirst()
        .map(job -> bind(job, spec))
        .orElseThrow();
  }

  private static <S> Consumer<JobContext> bind(JobPlugin.Job<S> job, String spec) {
    return context -> job.run().accept(context, Json.read(spec, job.spec()));
  }

  /**
   * Runs a job to its end. After a failure of unknown cause, or any lack of memory, the driver is
   * not used again.
   */
  static DriverProtocol.Outcome outcomeOf(Runnable job, Redactor redactor, MemoryWatch memory) {
    JobError error;
    boolean knownCause = false;
    try {
      job.run();
      return new DriverProtocol.Outcome(null, memory.shortage() == null && sparkIsUp());
    } catch (JobFailure e) {
      error = e.error();
      knownCause = true;
    } catch (Throwable e) {
      memory.see(e);
      LOG.error("The job failed", e);
      // A class that is missing or of another version will be so in the next attempt too.
      String missingJar = MissingJar.adviceFor(e);
      error =
          new JobError(
              "DRIVER_ERROR",
              "The job failed: " + (missingJar == null ? e : missingJar),
              missingJar == null && !(e instanceof LinkageError));
    }
    Shortage shortage = memory.shortage();
    if (shortage != null && !error.code().equals(Shortage.CODE)) {
      error = shortage.error(List.of(), error.message());
    }
    LOG.error("{}: {}", error.code(), error.message());
    return new DriverProtocol.Outcome(
        new JobError(error.code(), redactor.clean(error.message()), error.retryable()),
        knownCause && !error.retryable() && !error.code().equals(Shortage.CODE) && sparkIsUp());
  }

  private static boolean sparkIsUp() {
    return SparkSession.getDefaultSession().exists(spark -> !spark.sparkContext().isStopped());
  }
}
