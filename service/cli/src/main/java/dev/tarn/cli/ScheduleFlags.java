package dev.tarn.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a schedule that follows commits. */
final class ScheduleFlags {
  @Option(
      names = "--min-interval",
      paramLabel = "<duration>",
      description =
          "The least time between two jobs on a table. Default: the schedule's; at first, or with 'default', 5m for REWRITE and none for POSITIONS and VECTORS.")
  @Nullable String minInterval;

  @Option(
      names = "--name",
      description =
          "The schedule's name. Default: from the tables, such as ${COMMAND-NAME}-lake.sales.")
  @Nullable String name;

  static ScheduleFlags named(String name) {
    ScheduleFlags flags = new ScheduleFlags();
    flags.name = name;
    return flags;
  }
}
