package dev.tarn.launch;

import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.Secrets;
import dev.tarn.engines.Engine;
import dev.tarn.settings.ServiceAddress;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.spark.launcher.SparkLauncher;
import org.springframework.stereotype.Component;

/**
 * Starts the job jar on an engine. A launch carries the service's URL and a token, and no secret.
 */
@Component
class Launcher {
  private static final Pattern SERVICE_VARIABLE = Pattern.compile("(TARN|SPRING|SERVER)_.*");

  private final WorkFolders folders;
  private final ServiceAddress address;

  Launcher(WorkFolders folders, ServiceAddress address) {
    this.folders = folders;
    this.address = address;
  }

  Process launch(Engine engine, UUID driverId, String launchToken, Map<String, String> requested)
      throws IOException {
    if (!Files.isExecutable(engine.sparkHome().resolve("bin/spark-submit"))) {
      throw new IOException(
          engine.setting("spark-home")
              + " is "
              + engine.sparkHome()
              + ", which has no bin/spark-submit");
    }
    SparkLauncher launcher =
        new SparkLauncher(environment(engine, launchToken))
            .setSparkHome(engine.sparkHome().toString())
            .setAppName("tarn-" + driverId)
            .setAppResource(engine.jobJar())
            .setMainClass(DriverProtocol.MAIN_CLASS)
            .directory(folders.create(driverId).toFile())
            .redirectError()
            .redirectOutput(folders.output(driverId).toFile());
    Optional.ofNullable(engine.master()).ifPresent(launcher::setMaster);
    Optional.ofNullable(engine.deployMode())
        .ifPresent(mode -> launcher.setDeployMode(mode.name().toLowerCase(Locale.ROOT)));
    propertiesFile(engine, driverId, launchToken)
        .ifPresent(file -> launcher.setPropertiesFile(file.toString()));
    engine.jars().forEach(launcher::addJar);
    // These show in the process list. The driver fetches the secret ones with its assignment.
    conf(engine, driverId, requested)
        .forEach(
            (key, value) -> {
              if (key.startsWith("spark.") && !Secrets.isSecret(key, value)) {
                launcher.setConf(key, value);
              }
            });
    List<URI> callbacks =
        engine.callbackUrls().isEmpty() ? List.of(address.url()) : engine.callbackUrls();
    callbacks.forEach(url -> launcher.addAppArgs(url.toString()));
    return launcher.launch();
  }

  private Map<String, String> conf(Engine engine, UUID driverId, Map<String, String> requested)
      throws IOException {
    Map<String, String> conf = new TreeMap<>(engine.confFor(requested));
    if (!engine.inClusterMode() && !engine.fileConf().containsKey("spark.local.dir")) {
      // A killed driver leaves its scratch files; here they are found and deleted.
      conf.put("spark.local.dir", folders.scratch(driverId).toString());
    }
    // Tarn retries with a new attempt. A driver that the cluster restarts has no valid token.
    conf.put("spark.driver.supervise", "false");
    conf.put("spark.yarn.maxAppAttempts", "1");
    // The driver reports for itself; a submitter that waits would only hold memory here.
    conf.put("spark.yarn.submit.waitAppCompletion", "false");
    conf.put("spark.kubernetes.submission.waitAppCompletion", "false");
    return conf;
  }

  /** YARN and Kubernetes pass the driver no environment but what a setting names. */
  private Optional<Path> propertiesFile(Engine engine, UUID driverId, String launchToken)
      throws IOException {
    if (!engine.inClusterMode() || !engine.masterUrl().matches("yarn|k8s://.*")) {
      return Optional.ofNullable(engine.propertiesFile());
    }
    Properties conf = new Properties();
    conf.putAll(engine.fileConf());
    conf.put("spark.yarn.appMasterEnv." + DriverProtocol.TOKEN_VARIABLE, launchToken);
    conf.put("spark.kubernetes.driverEnv." + DriverProtocol.TOKEN_VARIABLE, launchToken);
    // Owner-only, and deleted with the scratch folder when spark-submit exits.
    Path file = Files.createTempFile(folders.scratch(driverId), "spark", ".conf");
    try (Writer writer = Files.newBufferedWriter(file)) {
      conf.store(writer, null);
    }
    return Optional.of(file);
  }

  private static Map<String, String> environment(Engine engine, String launchToken)
      throws IOException {
    Map<String, String> environment = new HashMap<>();
    // SparkLauncher cannot remove a variable, and the service's own hold its secrets.
    System.getenv().keySet().stream()
        .filter(SERVICE_VARIABLE.asMatchPredicate())
        .forEach(name -> environment.put(name, ""));
    if (!engine.inClusterMode()) {
      // A standalone worker would be handed this path too, and look for Java there.
      environment.put("JAVA_HOME", System.getProperty("java.home"));
    }
    environment.put(DriverProtocol.TOKEN_VARIABLE, launchToken);
    return environment;
  }
}
