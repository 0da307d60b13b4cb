package dev.tarn.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.cli.CommitSchedule.Saved;
import dev.tarn.client.ApiException;
import dev.tarn.client.model.ChangeAction;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.ScheduleRequest;
import dev.tarn.client.model.UpkeepRequest;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Printable;
import java.util.stream.Stream;
import picocli.CommandLine.Help.Ansi;

/**
 * The schedule that "upkeep --follow" asks for.
 *
 * @param upkeep has only the options that the command names
 */
record UpkeepSchedule(CommitSchedule schedule, UpkeepRequest upkeep) {

  record Json(ChangeAction action, boolean resumed, boolean removed, Schedule schedule) {}

  static UpkeepSchedule of(ScheduleFlags flags, UpkeepRequest upkeep) {
    return new UpkeepSchedule(
        CommitSchedule.of("upkeep-", flags, tables(upkeep), upkeep.getEngine()), upkeep);
  }

  /** Saves it, waits for the watcher, and returns the command's exit status. */
  int start(JobRun run) throws ApiException, InterruptedException {
    Saved saved =
        run.remote.call(
            service -> schedule.save(service, schedule.request().upkeep(upkeep), this::over));
    System.err.println(Printable.line(saved.describe()));
    Schedule seen =
        run.flags.noWait ? saved.schedule() : awaitWatcher(run.remote, saved.schedule());
    boolean failed = !run.flags.noWait && seen.getLastError() != null;

    // A corrected name makes another schedule, so this one would fail for ever.
    boolean remove = failed && saved.isNew();
    if (remove) {
      run.remote.delete(
          service ->
              service.schedules().deleteSchedule(seen.getId().toString(), saved.entityTag()));
    }
    Output output = new Output();
    output.json = run.json;
    output.print(
        new Json(saved.action(), saved.resumed(), remove, seen),
        run.flags.noWait ? seen.getName() : report(seen, remove));
    return failed ? 1 : 0;
  }

  /** The known schedule with the named options. */
  ScheduleRequest over(Schedule known) {
    UpkeepRequest stored = schedule.jobOf(known, Schedule::getUpkeep);
    schedule.requireSameTables(tables(stored), stored.getEngine());
    return schedule.request(known).upkeep(JobMerge.of(stored, upkeep));
  }

  private static Schedule awaitWatcher(Remote remote, Schedule saved)
      throws ApiException, InterruptedException {
    ProgressLine progress = new ProgressLine(System.err, Ansi.AUTO.enabled());
    try {
      return Watcher.await(remote, saved, progress);
    } finally {
      progress.end();
    }
  }

  private static String report(Schedule seen, boolean removed) {
    String error = seen.getLastError();
    String cause = error == null ? "" : Printable.paragraph(FlagWords.in(error)) + "\n";
    if (removed) {
      return cause + "Deleted the schedule " + seen.getName() + " again.";
    }
    UpkeepRequest job = requireNonNull(seen.getUpkeep());
    Deletes deletes = requireNonNullElse(job.getDeletes(), Deletes.REWRITE);
    String interval =
        requireNonNullElse(seen.getMinInterval(), deletes == Deletes.REWRITE ? "5m" : "0s");
    return cause
        + "A table gets upkeep with %s %s. %s\nTo stop, run '%s', or 'pause' in place of 'delete'."
            .formatted(
                deletes,
                Durations.parse(interval).isZero()
                    ? "after each commit"
                    : "after its commits, at most every " + interval,
                job.getExpireAfter() == null
                    ? "No snapshot expires."
                    : "Snapshots expire after " + job.getExpireAfter() + ".",
                Schedules.command("delete", seen.getName()));
  }

  private static Stream<LakeName> tables(UpkeepRequest job) {
    return job.getTables().stream().map(LakeName::of);
  }
}
