package dev.tarn.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.clusters.Submit;
import dev.tarn.engines.Installation;
import dev.tarn.engines.JobJars;
import dev.tarn.settings.Home;
import dev.tarn.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class QuickStartsTest {
  private static final String CRC32C_OF_NOTHING = "00000000";

  @TempDir Path install;
  private Home home;
  private JobJars jars;
  private WorkFolders folders;
  private QuickStarts starts;

  @AfterEach
  void stop() throws Exception {
    starts.close();
    home.close();
  }

  @Test
  void offLeavesALaunchAsItIs() throws IOException {
    start("off");

    Submit submit = launch(UUID.randomUUID());

    assertThat(submit.conf()).isEmpty();
    assertThat(submit.environment()).isEmpty();
    assertThat(home.resolve("off")).doesNotExist();
  }

  @Test
  void aCrashDeletesTheArchiveThatTheDriverUsedAndAKillDoesNot() throws IOException {
    start("archives");
    UUID withoutArchive = UUID.randomUUID();
    launch(withoutArchive);
    Path folder = home.resolve("archives");
    String key = ClassArchive.of(folder, install.resolve("spark/jars"), jars.bundled()).key();
    Path archive = Files.createFile(folder.resolve(key + "-" + CRC32C_OF_NOTHING + ".jsa"));
    UUID driver = UUID.randomUUID();
    assertThat(launch(driver).environment().get("SPARK_SUBMIT_OPTS")).contains("SharedArchiveFile");

    starts.driverExited(withoutArchive, 134, true);
    starts.driverExited(driver, 137, true);
    assertThat(archive).exists();

    starts.driverExited(driver, 134, true);
    assertThat(archive).doesNotExist();
    assertThat(launch(UUID.randomUUID()).environment().get("SPARK_SUBMIT_OPTS"))
        .doesNotContain("SharedArchiveFile");
  }

  private void start(String classArchive) throws IOException {
    Map<String, Object> given =
        Map.of(
            "tarn.home", install.resolve("home"),
            "tarn.install", install,
            "tarn.class-archive", classArchive);
    Settings settings =
        new Binder(new MapConfigurationPropertySource(given)).bindOrCreate("tarn", Settings.class);
    home = new Home(settings);
    jars = Installation.jars(settings, home);
    folders = new WorkFolders(home);
    starts = new QuickStarts(settings, home, jars, folders, Clock.systemUTC());
    Files.createDirectories(install.resolve("spark/jars"));
    Files.createDirectories(jars.bundled().getParent());
    Files.createFile(jars.bundled());
  }

  private Submit launch(UUID driver) throws IOException {
    Submit submit =
        new Submit(UUID.randomUUID(), "token", Map.of(), new HashMap<>(), new HashMap<>());
    folders.create(driver);
    starts.prepare(driver, Installation.engine(install), submit);
    return submit;
  }
}
