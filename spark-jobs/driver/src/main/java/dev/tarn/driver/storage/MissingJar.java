package dev.tarn.driver.storage;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/** Names the jar that an engine lacks for a cloud's storage. */
public final class MissingJar {
  private static final String HADOOP = VersionInfo.getVersion();

  /** A jar, and the classes or scheme that a failure names without it. */
  private record Jar(String name, Pattern missing, String setting) {
    Jar(String name, String missing) {
      this(name, Pattern.compile(missing), "");
    }
  }

  private static final List<Jar> JARS =
      List.of(
          new Jar("org.apache.hadoop:hadoop-azure:" + HADOOP, "org.apache.hadoop.fs.azure"),
          new Jar("org.apache.hadoop:hadoop-aws:" + HADOOP, "org.apache.hadoop.fs.s3a"),
          new Jar("com.microsoft.azure:azure-storage", "com.microsoft.azure.storage"),
          new Jar("org.wildfly.openssl:wildfly-openssl", "org.wildfly.openssl"),
          new Jar("org.eclipse.jetty:jetty-util-ajax and jetty-util", "org.eclipse.jetty.util"),
          new Jar(
              "com.google.cloud.bigdataoss:gcs-connector (shaded)",
              Pattern.compile("scheme \"gs\"|com.google.cloud.hadoop"),
              ", and set spark.hadoop.fs.gs.impl to com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem"),
          new Jar("org.apache.iceberg:iceberg-azure-bundle", "com.azure."),
          new Jar("org.apache.iceberg:iceberg-gcp-bundle", "com.google.(cloud|auth|api)."),
          new Jar("org.apache.iceberg:iceberg-aws-bundle", "software.amazon.awssdk"));

  private MissingJar() {}

  /** Returns what completes "Cannot (do something): ", or null after any other failure. */
  public static @Nullable String adviceFor(Throwable thrown) {
    return ExceptionUtils.getThrowableList(thrown).stream()
        // Iceberg keeps why it could not load a FileIO among the suppressed.
        .flatMap(cause -> Stream.concat(Stream.of(cause), Stream.of(cause.getSuppressed())))
        .filter(MissingJar::namesWhatIsMissing)
        .map(Throwable::getMessage)
        .filter(Objects::nonNull)
        .flatMap(name -> JARS.stream().filter(jar -> jar.missing.matcher(name).find()))
        .findFirst()
        .map(
            jar ->
                "the engine lacks the jar %s. Add it to the engine's jars%s."
                    .formatted(jar.name, jar.setting))
        .orElse(null);
  }

  private static boolean namesWhatIsMissing(Throwable cause) {
    return cause instanceof ClassNotFoundException
        || cause instanceof UnsupportedFileSystemException
        // Otherwise the class is there, and could not be initialized.
        || (cause instanceof NoClassDefFoundError
            && !String.valueOf(cause.getMessage()).contains(" "));
  }
}
