package dev.tarn.clusters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folders whose files Spark copies into ConfigMaps, which far more accounts may read than a
 * Secret.
 *
 * @param hadoop null if Spark copies none
 */
record ConfFolders(Path spark, @Nullable Path hadoop) {
  private static final Pattern NOT_COPIED =
      Pattern.compile(".*\\.(template|gz|zip|jar|tar)|spark.*(conf|properties)");
  private static final String KEYTAB_START = "\5\2";
  private static final Pattern COMMENT = Pattern.compile("(?s:<!--.*?-->)|(?m:^\\h*#.*)");
  private static final Pattern PROPERTY =
      Pattern.compile("<name>\\s*([^<\\s]+)\\s*</name>\\s*<value>\\s*([^<]*)");
  private static final Pattern SPARK_SETTING =
      Pattern.compile("(?m)^\\h*(spark\\.[\\w.-]+)\\h+(?![=:])");

  // Only names that end so: Hadoop has many settings about tokens and secrets that hold none.
  private static final Pattern SECRET =
      Pattern.compile(
          """
          ( secret | passw(or)?d | token | credential | authorization
            | (api|access|account|private|encryption|secret)[._-]?key | account\\.key\\.[\\w.-]+ )
            ["']? \\h* [=:] \\h* ["']? (?! \\$ | true\\b | false\\b ) [^\\s"']
          | ://[^/@:\\s]++:(?!\\$)[^/@\\s]++@
          | PRIVATE\\ KEY-----
          """,
          Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);

  /** Fails a launch that would copy a secret. The message quotes no value. */
  void refuseSecrets() throws IOException {
    for (Path file : files(spark)) {
      if (!NOT_COPIED.matcher(file.getFileName().toString()).matches()) {
        refuseSecrets(file, "SPARK_CONF_DIR");
      }
    }
    for (Path file : files(hadoop)) {
      refuseSecrets(file, "HADOOP_CONF_DIR");
    }
  }

  private static List<Path> files(@Nullable Path folder) throws IOException {
    if (folder == null || !Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static void refuseSecrets(Path file, String variable) throws IOException {
    String content = Files.readString(file, ISO_8859_1);
    if (content.startsWith(KEYTAB_START)) {
      throw refusal(file, "a keytab", variable);
    }
    String text = COMMENT.matcher(content).replaceAll("");
    text = PROPERTY.matcher(text).replaceAll("\n$1=$2\n");
    Matcher secret = SECRET.matcher(SPARK_SETTING.matcher(text).replaceAll("$1="));
    if (secret.find()) {
      throw refusal(
          file,
          secret.group(1) == null ? "a login or a key" : "a name that ends in " + secret.group(1),
          variable);
    }
  }

  private static IOException refusal(Path file, String secret, String variable) {
    return new IOException(
        "%s holds a secret (%s), and Spark would copy that file into a ConfigMap. Move the secret out of that folder, or give the engine's env a %s without it."
            .formatted(file, secret, variable));
  }
}
