package dev.tarn.testing;

import static org.awaitility.Awaitility.await;

import dev.tarn.samples.Ports;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A real Hive metastore on Derby, from the distribution that TARN_TEST_HIVE names. It listens on
 * loopback, starts on first use and stops with the JVM.
 */
public final class HiveServer {
  public static final String HOME = "TARN_TEST_HIVE";

  private static HiveServer shared;

  private final Path folder = SharedSpark.folder("metastore");
  private final int port = Ports.claim();
  private volatile Process process;

  private HiveServer() throws Exception {
    Process schema =
        java("tools.schematool.MetastoreSchemaTool", "-dbType", "derby", "-initSchema");
    if (schema.waitFor() != 0) {
      throw failure();
    }
    start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> process.destroyForcibly()));
  }

  public static boolean isInstalled() {
    return System.getenv(HOME) != null;
  }

  public static synchronized HiveServer get() throws Exception {
    if (shared == null) {
      shared = new HiveServer();
    }
    return shared;
  }

  public String uri() {
    return "thrift://127.0.0.1:" + port;
  }

  public void restart() throws Exception {
    process.destroyForcibly().waitFor();
    start();
  }

  private void start() throws IOException {
    process = java("HiveMetaStore", "-p", String.valueOf(port));
    await().atMost(Duration.ofMinutes(5)).until(() -> !process.isAlive() || isListening());
    if (!process.isAlive()) {
      throw failure();
    }
  }

  private boolean isListening() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  private IllegalStateException failure() throws IOException {
    return new IllegalStateException(
        "Cannot start the metastore: " + Files.readString(folder.resolve("log")));
  }

  private Process java(String mainClass, String... arguments) throws IOException {
    String home = System.getenv(HOME);
    // The distribution expects Hadoop and its libraries on the machine.
    String classPath =
        String.join(File.pathSeparator, home + "/conf", home + "/lib/*", home + "/hadoop/*");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.net=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + folder,
                "-Dmetastore.async.log.enabled=false",
                "-Dmetastore.thrift.bind.host=127.0.0.1",
                "-Dmetastore.warehouse.dir=" + folder.resolve("warehouse"),
                "-Dmetastore.disallow.incompatible.col.type.changes=false",
                "-cp",
                classPath,
                "org.apache.hadoop.hive.metastore." + mainClass));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    builder.environment().put("METASTORE_HOME", home);
    return builder.start();
  }
}
