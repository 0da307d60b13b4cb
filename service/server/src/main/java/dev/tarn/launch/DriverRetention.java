package dev.tarn.launch;

import dev.tarn.settings.Settings;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Deletes the rows and work folders of drivers that ended long ago. */
@Component
class DriverRetention {
  private final Drivers drivers;
  private final WorkFolders folders;
  private final Duration retention;
  private final Clock clock;

  DriverRetention(Drivers drivers, WorkFolders folders, Settings settings, Clock clock) {
    this.drivers = drivers;
    this.folders = folders;
    this.retention = settings.jobs().retention();
    this.clock = clock;
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
  void sweep() throws IOException {
    drivers.forgetEndedBefore(retention);
    folders.deleteUntouchedSince(clock.instant().minus(retention), drivers.knownHere());
  }
}
