package dev.tarn.launch;

import dev.tarn.clusters.ClusterAway;
import dev.tarn.clusters.Clusters;
import dev.tarn.clusters.KerberosFiles;
import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.driver.SparkVersion;
import dev.tarn.engines.Engine;
import dev.tarn.engines.JobJars;
import dev.tarn.jobs.JobLogging;
import dev.tarn.security.SecretBox;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Launches a driver whose row exists, and has it supervised or recorded as lost. */
@Component
record Launches(
    Launcher launcher,
    Supervisor supervisor,
    Drivers drivers,
    Losses losses,
    SecretBox box,
    JsonMapper json) {
  private static final Logger LOG = LoggerFactory.getLogger(Launches.class);
  private static final Executor SLOW_LAUNCHES = new SimpleAsyncTaskExecutor("launch-");

  void start(Launch launch) {
    UUID jobId = launch.jobId();
    Runnable work =
        jobId == null ? () -> run(launch) : () -> JobLogging.run(jobId, () -> run(launch));
    if (callsCluster(launch.engine())) {
      SLOW_LAUNCHES.execute(work);
    } else {
      work.run();
    }
  }

  // Such a launch can block on the cluster, and must not hold up other engines' jobs.
  private static boolean callsCluster(Engine engine) {
    try {
      return Clusters.manages(engine);
    } catch (IOException e) {
      return false;
    }
  }

  private void run(Launch launch) {
    UUID driverId = launch.driverId();
    try {
      Process process = launcher.launch(launch);
      supervisor.watch(driverId, process, launch.engine());
      LOG.info("Launched driver {} on {} as process {}", driverId, launch.engine(), process.pid());
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      JobError error =
          e instanceof JobJars.Unsupported
              ? new JobError(SparkVersion.UNSUPPORTED, String.valueOf(e.getMessage()), false)
              : new JobError(
                  "LAUNCH_FAILED",
                  "Cannot launch the driver: " + e.getMessage(),
                  e instanceof ClusterAway);
      losses.lose(driverId, state -> error, List.of(error.message()));
      drivers.processGone(driverId);
    }
  }

  /** Stands for all that a driver is started with. */
  String fingerprint(Engine engine, Map<String, String> conf) {
    try {
      return box.fingerprint(
          json.writeValueAsString(
              Arrays.asList(
                  engine.sparkHome().toString(),
                  engine.master(),
                  engine.deployMode(),
                  engine.jars(),
                  engine.jobJar(),
                  new TreeMap<>(engine.env()),
                  engine.fileConf(),
                  KerberosFiles.content(engine),
                  engine.confFor(conf))));
    } catch (IOException e) {
      // Matches no other driver. The launch then fails, and names the file.
      return UUID.randomUUID().toString();
    }
  }
}
