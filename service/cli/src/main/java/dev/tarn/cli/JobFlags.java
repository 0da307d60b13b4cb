package dev.tarn.cli;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every submission takes. */
final class JobFlags {
  @Option(
      names = "--conf",
      paramLabel = "<key=value>",
      description = "A Spark setting that the engine allows.")
  Map<String, String> conf = new HashMap<>();

  @Option(names = "--label", paramLabel = "<key=value>", description = "A tag to find the job by.")
  Map<String, String> labels = new HashMap<>();

  @Option(
      names = "--timeout",
      paramLabel = "<duration>",
      description = "How long the job may take. Default: 6h.")
  @Nullable String timeout;

  @Option(
      names = "--priority",
      description = "Higher starts first, among your team's jobs. Default: 0.")
  @Nullable Integer priority;
}
