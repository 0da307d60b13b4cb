package dev.tarn.launch;

import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.JobError;
import dev.tarn.engines.Engine;
import dev.tarn.engines.Engines;
import dev.tarn.jobs.Attempts;
import dev.tarn.jobs.JobState;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Watches this replica's processes: notices those that die, and kills those whose attempt is over.
 */
@Component
class Supervisor {
  static final int FIRST_SIGNAL_STATUS = 129;

  private final Map<UUID, DriverProcess> processes = new ConcurrentHashMap<>();
  private final Drivers drivers;
  private final Attempts attempts;
  private final Losses losses;
  private final Engines engines;
  private final WorkFolders folders;
  private final QuickStarts quickStarts;

  Supervisor(
      Drivers drivers,
      Attempts attempts,
      Losses losses,
      Engines engines,
      WorkFolders folders,
      QuickStarts quickStarts) {
    this.drivers = drivers;
    this.attempts = attempts;
    this.losses = losses;
    this.engines = engines;
    this.folders = folders;
    this.quickStarts = quickStarts;
  }

  /** Adopts the processes that this replica launched before it was restarted. */
  void recover() {
    for (Drivers.LocalProcess known : drivers.localProcesses()) {
      processes.put(known.id(), DriverProcess.adopt(known, submitsOnly(known.engine())));
    }
    drivers.neverStarted().forEach(attempts::withdraw);
  }

  // If the engine is unknown, the end of the process proves nothing, so the lease decides.
  private boolean submitsOnly(String engineName) {
    try {
      Optional<Engine> engine = engines.find(engineName);
      return engine.isEmpty() || engine.get().inClusterMode();
    } catch (IOException e) {
      return true;
    }
  }

  void watch(UUID driverId, Process process, Engine engine) {
    processes.put(driverId, DriverProcess.of(process, submitsOnly(engine.name())));
    drivers.started(driverId, process.toHandle());
    attempts.launched(driverId);
  }

  void check() {
    Map<UUID, DriverProcess> watched = Map.copyOf(processes);
    if (watched.isEmpty()) {
      return;
    }
    Set<UUID> notEnded = drivers.notEnded(watched.keySet());
    watched.forEach(
        (id, process) -> {
          if (!process.isAlive()) {
            exited(id, process);
          } else if (!notEnded.contains(id)) {
            process.kill();
          }
        });
  }

  /** Separate from {@link #check}, so that it also runs while Postgres is down. */
  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void rotateOutputs() {
    processes.keySet().forEach(folders::rotateOutput);
  }

  private void exited(UUID id, DriverProcess process) {
    Optional<Integer> status = process.exitStatus();
    // This comes first, so that the job's next attempt starts without the archive.
    status.ifPresent(code -> quickStarts.driverExited(id, code, drivers.hasRegistered(id)));
    if (!process.submitterOnly()
        || (status.filter(code -> code != 0).isPresent() && !drivers.hasRegistered(id))) {
      lose(id, status);
    }
    folders.dropScratch(id);
    drivers.processGone(id);
    processes.remove(id);
  }

  private void lose(UUID id, Optional<Integer> status) {
    DriverOutput output = folders.tail(id);
    if (output.showsOutOfMemory(status)) {
      attempts.ranOutOfMemory(id);
    }
    losses.lose(id, state -> cause(state, status, output.quoted()), output.end());
  }

  private static JobError cause(JobState state, Optional<Integer> status, String output) {
    if (status.isEmpty()) {
      return new JobError(
          "DRIVER_LOST", "The driver is gone and reported no outcome." + output, true);
    }
    int code = status.get();
    if (code == 0) {
      return new JobError(
          "NO_OUTCOME", "The driver exited with status 0 but reported no outcome." + output, true);
    }
    if (state == JobState.STARTING && code < FIRST_SIGNAL_STATUS) {
      return new JobError(
          "LAUNCH_FAILED",
          "Cannot launch the driver: spark-submit exited with status "
              + code
              + ". Check the engine's "
              + (code == DriverProtocol.EXIT_UNREACHABLE
                  ? "callback-url."
                  : "master, deploy-mode, job-jar and properties-file.")
              + output,
          code == DriverProtocol.EXIT_UNREACHABLE);
    }
    return new JobError(
        "DRIVER_LOST",
        "The driver died with status " + code + " and reported no outcome." + output,
        true);
  }
}
