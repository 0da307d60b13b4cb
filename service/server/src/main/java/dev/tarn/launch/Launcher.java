package dev.tarn.launch;

import dev.tarn.clusters.Cluster;
import dev.tarn.clusters.Clusters;
import dev.tarn.clusters.EarlySettings;
import dev.tarn.clusters.Keytab;
import dev.tarn.clusters.Placement;
import dev.tarn.clusters.StandaloneSecrets;
import dev.tarn.clusters.Submit;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.Secrets;
import dev.tarn.engines.Engine;
import dev.tarn.engines.JobJars;
import dev.tarn.settings.ServiceAddress;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.spark.launcher.SparkLauncher;
import org.springframework.stereotype.Component;

/**
 * Starts the job jar on an engine. A launch carries the service's URL and a token, and no secret.
 */
@Component
record Launcher(
    WorkFolders folders,
    ServiceAddress address,
    JobJars jars,
    Clusters clusters,
    ClusterDrivers clusterDrivers,
    QuickStarts quickStarts) {
  Process launch(Launch launch) throws IOException {
    Engine engine = launch.engine();
    String launchToken = launch.token();
    if (!Files.isExecutable(engine.sparkHome().resolve("bin/spark-submit"))) {
      throw new IOException(
          engine.setting("spark-home")
              + " is "
              + engine.sparkHome()
              + ", which has no bin/spark-submit");
    }
    EarlySettings.refuseCredentials(engine);
    Keytab.check(engine);
    String jar = jars.of(engine);
    UUID driverId = launch.driverId();
    Path folder = folders.create(driverId);
    Submit submit =
        new Submit(
            launch.jobId(),
            launchToken,
            new TreeMap<>(engine.fileConf()),
            conf(engine, driverId, launch.conf()),
            engine.environment());
    submit.environment().put(DriverProtocol.TOKEN_VARIABLE, launchToken);
    Path propertiesFile = engine.propertiesFile();
    Optional<Cluster> cluster = clusters.of(engine);
    if (cluster.isPresent()) {
      Placement placement = cluster.get().place(driverId, submit.settings());
      clusterDrivers.placed(placement);
      cluster.get().prepare(submit, placement);
    }
    if (engine.inClusterMode() && Clusters.manages(engine)) {
      // Also with no client for YARN: a wrapper of spark-submit may be the one to find the cluster.
      if (engine.masterUrl().equals("yarn")) {
        submit.file().put("spark.yarn.appMasterEnv." + DriverProtocol.TOKEN_VARIABLE, launchToken);
      }
      propertiesFile = privateCopy(submit.file(), driverId);
    } else if (StandaloneSecrets.isStandaloneCluster(engine)) {
      StandaloneSecrets.withhold(submit);
      propertiesFile = privateCopy(submit.file(), driverId);
    }
    if (quickStarts.prepare(driverId, engine, submit)) {
      // Spark would copy the jar for its local executor.
      jar = SparkLauncher.NO_RESOURCE;
    }

    SparkLauncher launcher =
        new SparkLauncher(submit.environment())
            .setSparkHome(engine.sparkHome().toString())
            .setAppName(Placement.nameFor(driverId))
            .setAppResource(jar)
            .setMainClass(DriverProtocol.MAIN_CLASS)
            .directory(folder.toFile())
            .redirectError()
            .redirectOutput(folders.output(driverId).redirect());
    Optional.ofNullable(engine.master()).ifPresent(launcher::setMaster);
    Optional.ofNullable(engine.deployMode())
        .ifPresent(mode -> launcher.setDeployMode(mode.name().toLowerCase(Locale.ROOT)));
    Optional.ofNullable(propertiesFile)
        .ifPresent(file -> launcher.setPropertiesFile(file.toString()));
    engine.jars().forEach(launcher::addJar);
    submit.conf().forEach(launcher::setConf);
    List<URI> callbacks =
        engine.callbackUrls().isEmpty() ? List.of(address.url()) : engine.callbackUrls();
    callbacks.forEach(url -> launcher.addAppArgs(url.toString()));
    return launcher.launch();
  }

  private Map<String, String> conf(Engine engine, UUID driverId, Map<String, String> requested)
      throws IOException {
    Map<String, String> conf = new TreeMap<>(engine.confFor(requested));
    // These show in the process list. The driver fetches the secret ones with its assignment.
    conf.entrySet()
        .removeIf(
            entry ->
                !entry.getKey().startsWith("spark.")
                    || Secrets.isSecret(entry.getKey(), entry.getValue()));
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

  /** Owner-only, and deleted with the scratch folder when spark-submit exits. */
  private Path privateCopy(Map<String, String> settings, UUID driverId) throws IOException {
    Properties conf = new Properties();
    conf.putAll(settings);
    Path file = Files.createTempFile(folders.scratch(driverId), "spark", ".conf");
    try (Writer writer = Files.newBufferedWriter(file)) {
      conf.store(writer, null);
    }
    return file;
  }
}
