package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.client.model.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The service, and its warm driver, of all tests that neither kill it nor need settings of their
 * own.
 */
final class SharedTarn {
  static final String API_KEY = "cGxhbnRlZC1zZWNyZXQtNzE0";

  /** Jobs with the same conf share a driver. */
  static final Map<String, String> CONF = Map.of("spark.hadoop.wxd.apikey", "Basic " + API_KEY);

  static final TarnProcess TARN = start();
  static final Lake LAKE = new Lake(TARN.home.resolve("lake.conf"));

  /** A second catalog, for mirrors. */
  static final Lake SERVING = new Lake(TARN.home.resolve("spark-defaults.conf"), "serving");

  static final Path DATA = TARN.home.resolve("data");

  private static final String WATSONX = "/lakehouse/api/v3/spark_engines/local/applications";

  private SharedTarn() {}

  /**
   * Submits and polls as a watsonx.data script does, and returns the job, which must have
   * succeeded.
   */
  static Job watsonx(String mainClass, String... arguments) throws Exception {
    ObjectMapper json = new ObjectMapper();
    String payload =
        """
        {"application_details": {"application": "/opt/apps.jar", "class": "%s",
         "arguments": %s, "conf": {"spark.hadoop.wxd.apikey" : "Basic %s",},}}
        """
            .formatted(mainClass, json.writeValueAsString(arguments), API_KEY);
    HttpResponse<String> accepted = TARN.call("POST", WATSONX, payload);
    assertThat(accepted.statusCode()).as(accepted.body()).isEqualTo(200);
    String id = json.readTree(accepted.body()).get("id").asText();
    JsonNode ended =
        await()
            .until(
                () -> json.readTree(TARN.call("GET", WATSONX + "/" + id, "").body()),
                state -> state.has("end_time"));
    assertThat(ended.get("state").asText()).as(ended.toString()).isEqualTo("finished");
    assertThat(ended.get("spark_application_id").asText()).startsWith("local-");
    return new Job().id(UUID.fromString(id));
  }

  /** The command that runs a class of dev.tarn.apps with no service, on the catalog "lake". */
  static List<String> sparkSubmit(String mainClass, String... arguments) {
    return sparkSubmit(TARN.home.resolve("lake.conf"), mainClass, arguments);
  }

  static List<String> sparkSubmit(Path properties, String mainClass, String... arguments) {
    return Stream.concat(
            Stream.of(
                TarnProcess.INSTALL.resolve("spark/bin/spark-submit").toString(),
                "--properties-file",
                properties.toString(),
                "--conf",
                "spark.ui.enabled=false",
                "--driver-java-options",
                TarnProcess.JVM_ARGS,
                "--class",
                "dev.tarn.apps." + mainClass,
                TarnProcess.INSTALL.resolve("lib/tarn-jobs.jar").toString()),
            Stream.of(arguments))
        .toList();
  }

  private static TarnProcess start() {
    try {
      Path folder = Files.createTempDirectory("tarn-e2e");
      TarnProcess tarn =
          new TarnProcess(folder.resolve("tarn home"))
              .settings(
                  """
                  tarn.engines:
                    held: {max-running: 0}
                    spark35: {spark-home: '%s', properties-file: spark-defaults.conf, keep-warm: 5s, allowed-roots: ['%s'],
                              allowed-conf: [spark.serializer]}
                  """
                      .formatted(SparkHomes.installed("3.5"), folder))
              .sparkDefaults(
                  """
                  spark.sql.catalog.serving org.apache.iceberg.spark.SparkCatalog
                  spark.sql.catalog.serving.type hadoop
                  spark.sql.catalog.serving.warehouse file:%s
                  """
                      .formatted(folder.resolve("serving")));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    tarn.terminate().onExit().join();
                    FileUtils.deleteQuietly(folder.toFile());
                  }));
      return tarn.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
