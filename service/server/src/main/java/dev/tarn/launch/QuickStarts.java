package dev.tarn.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.OperatingSystemMXBean;
import dev.tarn.clusters.Submit;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.engines.Engine;
import dev.tarn.engines.JobJars;
import dev.tarn.jobs.JobEvents;
import dev.tarn.settings.Home;
import dev.tarn.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionalEventListener;

/**
 * Starts the bundled Spark's local drivers from a {@link ClassArchive}, and adds to it the classes
 * that each loads for its first job. No fault here fails a launch.
 */
@Component
class QuickStarts implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QuickStarts.class);
  private static final String OPTIONS = "SPARK_SUBMIT_OPTS";
  private static final String LIST = "classes.txt";
  private static final String LINK = "classes.jsa";
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofHours(1);
  private static final long MEMORY_NEEDED = 6L << 30;

  /** The exit statuses for SIGABRT, with which the JVM ends a crash, and for SIGSEGV. */
  private static final Set<Integer> CRASHES = Set.of(134, 139);

  /** On the JVM's own class path, the job jar would not see the jars that these settings add. */
  private static final Pattern ADDS_JARS =
      Pattern.compile("spark\\.(jars(\\..*)?|driver\\..*ClassPath.*)");

  private final ExecutorService dumps =
      Executors.newSingleThreadExecutor(new CustomizableThreadFactory("class-archive-"));
  private final boolean isOff;
  private final Path folder;
  private final Path spark;
  private final Path jobJar;
  private final WorkFolders folders;
  private final Clock clock;
  private volatile Instant pausedUntil = Instant.MIN;

  QuickStarts(Settings settings, Home home, JobJars jars, WorkFolders folders, Clock clock) {
    this.isOff = settings.classArchive().toString().equals("off");
    this.folder = home.resolve(settings.classArchive().toString()).toAbsolutePath();
    this.spark = settings.install().toAbsolutePath().normalize().resolve("spark");
    this.jobJar = jars.bundled();
    this.folders = folders;
    this.clock = clock;
  }

  /** Returns whether it has put the job jar on the driver's class path. */
  boolean prepare(UUID driverId, Engine engine, Submit submit) {
    try {
      if (isOff || !suits(engine, submit)) {
        return false;
      }
      ClassArchive archive = archive();
      // Paths from the driver's folder need no quoting.
      Path scratch = folders.scratch(driverId);
      String options = "";
      Optional<Path> file = archive.find();
      if (file.isPresent()) {
        Files.createSymbolicLink(scratch.resolve(LINK), file.get());
        options += "-XX:SharedArchiveFile=" + scratch.getFileName().resolve(LINK) + " ";
      }
      if (submit.jobId() != null && hasMemoryToDump()) {
        options += "-XX:DumpLoadedClassList=" + scratch.getFileName().resolve(LIST) + " ";
      }
      String given = engine.env().getOrDefault(OPTIONS, System.getenv().getOrDefault(OPTIONS, ""));
      submit.environment().put(OPTIONS, options + given);
      // This goes before Spark's conf folder: the JVM archives no class that follows a folder.
      submit.conf().put("spark.driver.extraClassPath", archive.classPath());
      return true;
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Cannot use the class archive in {}: {}", folder, e.toString());
      return false;
    }
  }

  private boolean suits(Engine engine, Submit submit) throws IOException {
    return engine.sparkHome().equals(spark)
        && engine.masterUrl().matches("local(\\[.*])?")
        && engine.jobJar() == null
        && engine.jars().isEmpty()
        && !engine.env().containsKey("JAVA_HOME")
        && submit.settings().keySet().stream().noneMatch(ADDS_JARS.asMatchPredicate());
  }

  /** In a small container, the JVM that makes the archive could get a driver killed. */
  private static boolean hasMemoryToDump() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        >= MEMORY_NEEDED;
  }

  @TransactionalEventListener
  void attemptEnded(JobEvents.AttemptEnded event) {
    Path list = folders.scratch(event.driverId()).resolve(LIST);
    if (Files.exists(list)) {
      dumps.execute(() -> learn(list));
    }
  }

  /** Deletes the archive that a driver used, if it may be why the driver died. */
  void driverExited(UUID driverId, int status, boolean hadCalledBack) {
    Path link = folders.scratch(driverId).resolve(LINK);
    try {
      if (mayBeDueToArchive(status, hadCalledBack) && Files.isSymbolicLink(link)) {
        pausedUntil = clock.instant().plus(PAUSE_AFTER_FAILURE);
        LOG.warn("Deleting the class archive, as driver {} died with status {}", driverId, status);
        Files.deleteIfExists(Files.readSymbolicLink(link));
      }
    } catch (IOException e) {
      LOG.warn("Cannot delete the class archive in {}: {}", folder, e.toString());
    }
  }

  /** Any other signal comes from outside, as when a job is cancelled. */
  static boolean mayBeDueToArchive(int status, boolean hadCalledBack) {
    return CRASHES.contains(status)
        || (!hadCalledBack
            && status != 0
            && status != DriverProtocol.EXIT_UNREACHABLE
            && status < Supervisor.FIRST_SIGNAL_STATUS);
  }

  private void learn(Path list) {
    List<String> lines;
    try {
      lines = Files.readAllLines(list, ISO_8859_1);
      Files.delete(list);
    } catch (IOException e) {
      LOG.debug("The driver has left, and its list with it", e);
      return;
    }
    try {
      if (!lines.isEmpty() && clock.instant().isAfter(pausedUntil)) {
        // The driver may be in the middle of the last line.
        archive().add(lines.subList(0, lines.size() - 1));
      }
    } catch (IOException | UncheckedIOException e) {
      pausedUntil = clock.instant().plus(PAUSE_AFTER_FAILURE);
      LOG.warn("Cannot make a class archive in {}: {}", folder, e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private ClassArchive archive() throws IOException {
    return ClassArchive.of(Files.createDirectories(folder), spark.resolve("jars"), jobJar);
  }

  @Override
  public void close() throws InterruptedException {
    dumps.shutdownNow();
    dumps.awaitTermination(5, TimeUnit.SECONDS);
  }
}
