package dev.tarn.engines;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.settings.Home;
import dev.tarn.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The job jars and the bundled engine of an installation, for tests that start no service. */
public final class Installation {
  private Installation() {}

  public static JobJars jars(Settings settings, Home home) {
    return new JobJars(settings, new JobJarBuilds(settings, home));
  }

  public static Engine engine(Path install) {
    return new Engine(
        "local",
        install.resolve("spark"),
        "local[1]",
        null,
        null,
        List.of(),
        null,
        Map.of(),
        List.of(),
        1,
        Duration.ZERO,
        AllowedRoots.ANY,
        ConfPolicy.DEFAULT,
        Map.of());
  }
}
