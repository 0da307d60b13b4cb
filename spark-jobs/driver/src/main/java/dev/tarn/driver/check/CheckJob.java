package dev.tarn.driver.check;

import dev.tarn.contract.check.CheckResult;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Durations;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.driver.JobPlugin;
import dev.tarn.driver.storage.MissingJar;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import scala.collection.JavaConverters;

/** Tries what an engine's jobs rely on, and says of each thing whether it works. */
record CheckJob(JobContext context, SparkSession spark) {
  private static final Duration TIMEOUT = Duration.ofSeconds(90);
  private static final Pattern CATALOG = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  /**
   * One check. It returns what it found, or throws. The advice names the setting to look at then.
   */
  private record Trial(String item, String advice, Callable<String> run) {}

  void run() {
    List<Trial> trials = trials();
    context.reporter().total(trials.size());
    List<CheckResult> failed = new ArrayList<>();
    for (Trial trial : trials) {
      CheckResult result = attempt(trial);
      context.reporter().result(trial.item(), CheckResult.KIND, result.status(), result);
      if (result.status() == CheckResult.CheckStatus.FAILED) {
        failed.add(result);
      }
    }
    if (!failed.isEmpty()) {
      // As retryable, which also retires this driver: a trial that hung still holds a thread.
      throw JobFailure.retryable(
          "CHECK_FAILED",
          "%d of %d checks failed. %s"
              .formatted(failed.size(), trials.size(), failed.get(0).message()));
    }
  }

  private List<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    trials.add(new Trial("callback", "callback-url", () -> "The driver reaches the service."));
    trials.add(new Trial("versions", "spark-home", this::versions));
    trials.add(new Trial("executors", "master, and that its cluster has room", this::executors));
    for (String key : new TreeSet<>(JavaConverters.mapAsJavaMap(spark.conf().getAll()).keySet())) {
      Matcher catalog = CATALOG.matcher(key);
      if (catalog.matches()) {
        String name = catalog.group(1);
        trials.add(new Trial("catalog " + name, key + " settings", () -> catalog(name)));
      }
    }
    for (String root : context.allowedRoots().roots()) {
      if (!root.equals(AllowedRoots.EVERYWHERE)) {
        trials.add(
            new Trial("root " + root, "allowed-roots and storage settings", () -> root(root)));
      }
    }
    return trials;
  }

  private CheckResult attempt(Trial trial) {
    FutureTask<String> task =
        new FutureTask<>(
            () -> {
              SparkSession.setActiveSession(spark);
              return trial.run().call();
            });
    Thread thread = new Thread(task, "check");
    thread.setDaemon(true);
    thread.start();
    String reason;
    try {
      return new CheckResult(
          trial.item(),
          CheckResult.CheckStatus.OK,
          task.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    } catch (ExecutionException e) {
      String missingJar = MissingJar.adviceFor(e);
      if (missingJar != null) {
        return failed(trial, missingJar);
      }
      reason = ExceptionUtils.getRootCauseMessage(e);
    } catch (TimeoutException e) {
      reason = "no answer within " + Durations.format(TIMEOUT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      reason = "interrupted";
    }
    return failed(trial, "%s. Check the engine's %s.".formatted(reason, trial.advice()));
  }

  private static CheckResult failed(Trial trial, String reason) {
    return new CheckResult(
        trial.item(),
        CheckResult.CheckStatus.FAILED,
        "Cannot use the %s: %s".formatted(trial.item(), reason));
  }

  private String versions() {
    return "Spark %s, %s, Java %s."
        .formatted(
            spark.version(),
            JobPlugin.all().stream()
                .flatMap(plugin -> plugin.libraries().stream())
                .collect(Collectors.joining(", ")),
            Runtime.version().feature());
  }

  private String executors() {
    spark.range(0, 2, 1, 2).collectAsList();
    return "Tasks run on " + spark.sparkContext().master() + ".";
  }

  private String catalog(String name)
      throws NoSuchNamespaceException, ClassNotFoundException, IOException {
    CatalogClient.require(spark, name);
    if (!(spark.sessionState().catalogManager().catalog(name)
        instanceof SupportsNamespaces catalog)) {
      return "It loads, and has no schemas to list.";
    }
    try {
      return "It lists " + catalog.listNamespaces().length + " schemas.";
    } catch (NoSuchNamespaceException | RuntimeException e) {
      // What a Hadoop catalog says, with a class of Iceberg's, until a schema makes its folder.
      if (!e.getClass().getSimpleName().equals("NoSuchNamespaceException")) {
        throw e;
      }
      return "Its warehouse is not made yet.";
    }
  }

  private String root(String location) throws IOException {
    Path root = new Path(location);
    FileSystem storage = root.getFileSystem(spark.sessionState().newHadoopConf());
    boolean exists = true;
    try {
      storage.listStatusIterator(root).hasNext();
    } catch (FileNotFoundException e) {
      exists = false;
    }
    Path probe = new Path(root, "_tarn-check-" + UUID.randomUUID());
    try {
      storage.create(probe, false).close();
      storage.delete(probe, false);
      return "It can be read and written.";
    } catch (IOException e) {
      if (!exists) {
        throw e;
      }
      return "It can be read, but not written.";
    }
  }
}
