package dev.tarn.cli;

import java.util.UUID;
import picocli.CommandLine.Option;

/** The options that say how a command submits its job. */
final class SubmitFlags {
  @Option(names = "--no-wait", description = "Print the job's id and leave it running.")
  boolean noWait;

  @Option(
      names = "--idempotency-key",
      paramLabel = "<key>",
      description = "Join the job that was submitted under this key, if there is one.")
  String idempotencyKey = UUID.randomUUID().toString();
}
