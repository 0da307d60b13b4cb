package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Schedule;
import java.time.Duration;

/** Waits for the watcher of a COMMIT schedule. */
final class Watcher {
  static final Duration PAUSE = Duration.ofMillis(500);

  private Watcher() {}

  /** Returns the schedule once the watcher has seen all its tables, or cannot. */
  static Schedule await(Remote remote, Schedule saved, ProgressLine progress)
      throws ApiException, InterruptedException {
    while (true) {
      Schedule schedule =
          remote.call(service -> service.schedules().getSchedule(saved.getId().toString()));
      if (schedule.getPaused()) {
        throw new CommandFailure(
            "Cannot wait for the watcher: %s has paused %s"
                .formatted(schedule.getUpdatedBy(), schedule.getName()));
      }
      // One table's problem can come before the watcher has seen the others.
      String error = schedule.getLastError();
      if (schedule.getWatching() || (error != null && !error.startsWith("Cannot follow"))) {
        return schedule;
      }
      progress.show("WAITING for the watcher", 0, 0);
      Thread.sleep(PAUSE.toMillis());
    }
  }
}
