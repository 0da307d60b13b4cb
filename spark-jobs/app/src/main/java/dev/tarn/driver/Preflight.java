package dev.tarn.driver;

import dev.tarn.contract.driver.JobError;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import org.apache.spark.SparkBuildInfo;

/** Finds the wrong engine settings on which Spark would hang, or fail without naming them. */
final class Preflight {
  private static final String SUPPORTED_SPARK = "4.1.";
  private static final String STANDALONE = "spark://";
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private Preflight() {}

  static void check(String master) {
    String version = SparkBuildInfo.spark_version();
    if (!version.startsWith(SUPPORTED_SPARK)) {
      throw JobFailure.userError(
          "UNSUPPORTED_SPARK",
          "Cannot run on Spark "
              + version
              + ": the job jar needs Spark "
              + SUPPORTED_SPARK
              + "x. Check the engine's spark-home.");
    }
    if (master.startsWith(STANDALONE)
        && Arrays.stream(master.substring(STANDALONE.length()).split(","))
            .noneMatch(Preflight::answers)) {
      throw new JobFailure(
          new JobError(
              "MASTER_UNREACHABLE",
              "Cannot reach " + master + ". Check the engine's master, and that it is up.",
              true));
    }
  }

  private static boolean answers(String hostAndPort) {
    int colon = hostAndPort.lastIndexOf(':');
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(
              hostAndPort.substring(0, Math.max(colon, 0)),
              Integer.parseInt(hostAndPort.substring(colon + 1))),
          (int) PATIENCE.toMillis());
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }
}
