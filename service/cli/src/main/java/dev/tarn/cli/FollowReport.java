package dev.tarn.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.cli.CommitSchedule.Saved;
import dev.tarn.client.model.ChangeAction;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.HealthState;
import dev.tarn.client.model.Schedule;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a follow command prints.
 *
 * @param schedule as it was last seen
 * @param notes the messages of the good syncs that the command waited for
 * @param removed whether the command has deleted the schedule again
 */
record FollowReport(
    Saved saved,
    Schedule schedule,
    List<ConvertedTable> pairs,
    List<String> notes,
    boolean removed) {
  private static final String SLOW_PACING =
      """
      With REWRITE, the default, a table is synced at most every 5 minutes, since a sync copies each file that lost a row.
      For fresher tables, repeat the command with one of these:
        --deletes vectors    syncs each commit; for readers of format 3, such as Spark, Trino, Snowflake and Databricks;
                             cannot be undone
        --deletes positions  syncs each commit; for readers of position deletes, such as Spark, Trino, Snowflake and Athena
        --min-interval 1m    for any reader, at the price of more copying""";

  record Json(
      ChangeAction action,
      boolean resumed,
      boolean removed,
      Schedule schedule,
      List<ConvertedTable> pairs,
      List<String> notes) {}

  Json json() {
    return new Json(saved.action(), saved.resumed(), removed, schedule, pairs, notes);
  }

  String text() {
    String table =
        TextTable.of(pairs)
                .column("SOURCE", LakeName::source)
                .column("COW TABLE", LakeName::cowTable)
                .column("DELETES", ConvertedTable::getDeletes)
                .columnIfAny("SHOWS", Cells::shows)
                .column("HEALTH", ConvertedTable::getHealth)
                .column("LAG", pair -> Cells.lag(pair.getLagSeconds()))
                .messages("NOTE", ConvertedTable::getHealthReason)
                .unlessEmpty()
            + notes.stream().map(note -> Printable.line(note) + "\n").collect(joining());
    String error = schedule.getLastError();
    String cause = error == null ? "" : Printable.paragraph(FlagWords.in(error)) + "\n";
    if (removed) {
      return table + cause + "Deleted the schedule " + schedule.getName() + " again.";
    }
    if (error != null || pairs.stream().anyMatch(pair -> pair.getHealth() == HealthState.FAILING)) {
      return table
          + cause
          + "The schedule stays, with the options that you gave, and Tarn keeps trying.\nRepeat the command to try again now, or to change them.\n"
          + howToStop();
    }
    String none = "No merge-on-read table is there yet. Each will be converted when it appears.\n";
    return (pairs.isEmpty() ? none : table) + advice();
  }

  String advice() {
    return pacing() + "\n" + howToStop();
  }

  private String pacing() {
    String interval = schedule.getMinInterval();
    boolean rewrites =
        pairs.isEmpty()
            ? rewrites(requireNonNull(schedule.getConversion()).getDeletes())
            : pairs.stream().anyMatch(pair -> rewrites(pair.getDeletes()));
    if (interval == null && rewrites) {
      return SLOW_PACING;
    }
    return interval == null || Durations.parse(interval).isZero()
        ? "A table is synced as soon as a commit is seen."
        : "A table is synced at most every " + interval + ", as --min-interval says.";
  }

  private static boolean rewrites(@Nullable Deletes deletes) {
    return deletes != Deletes.POSITIONS && deletes != Deletes.VECTORS;
  }

  private String howToStop() {
    return "To stop following, run '%s', or 'pause' in place of 'delete'.\nThe CoW tables stay."
        .formatted(Schedules.command("delete", schedule.getName()));
  }
}
