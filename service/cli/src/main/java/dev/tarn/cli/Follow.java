package dev.tarn.cli;

import dev.tarn.cli.CommitSchedule.Saved;
import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.Schedule;
import dev.tarn.contract.input.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "follow",
    description = {
      "Convert tables, and sync them whenever they take a commit.",
      "It makes a schedule. A repeat changes only the options that it names. 'tarn schedules pause' or 'delete' stops it."
    },
    sortOptions = false)
final class Follow implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "<what>",
      description = {
        "A table: catalog.schema.table.",
        "A schema, with the tables that it gets later: catalog.schema, or 'catalog.outer.inner.*'."
      })
  List<String> targets = new ArrayList<>();

  @Mixin ScheduleFlags schedule = new ScheduleFlags();

  @Mixin AsRecommended recommended = new AsRecommended();
  @Mixin ConversionFlags conversion = new ConversionFlags();

  @Option(names = "--no-wait", description = "Print the schedule's name, and wait for no sync.")
  boolean noWait;

  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    FollowSchedule wanted = wanted();
    if (recommended.wanted) {
      convertAsRecommended(wanted.schedule());
    }
    Saved saved = remote.call(wanted::save);
    System.err.println(Printable.line(saved.describe()));
    if (noWait) {
      FollowReport report = new FollowReport(saved, saved.schedule(), List.of(), List.of(), false);
      System.err.println(report.advice());
      output.print(report.json(), saved.schedule().getName());
      return 0;
    }
    FirstSyncs syncs = new FirstSyncs(remote, wanted.conversion());
    FirstSyncs.State state = syncs.await(saved.schedule());
    List<String> notes = syncs.notes(saved.schedule(), state.pairs());
    boolean remove =
        saved.isNew() && state.hasFailed() && !state.worksFor(wanted.schedule().tables());
    if (remove) {
      remove(saved.schedule(), saved.entityTag(), state.pairs());
    }
    FollowReport report = new FollowReport(saved, state.schedule(), state.pairs(), notes, remove);
    output.print(report.json(), report.text());
    return state.hasFailed() ? 1 : 0;
  }

  /**
   * Pairs keep their options, so one conversion sets them. In the schedule they would undo any
   * later change.
   */
  private void convertAsRecommended(CommitSchedule planned)
      throws ApiException, InterruptedException {
    recommended.refuseRivals(conversion.request(), "--no-wait");
    if (remote.call(planned::find).isPresent()) {
      // A conversion beside the schedule would lack its options, such as the columns to leave out.
      System.err.println(
          Printable.line(
              "The schedule %s exists, so nothing is surveyed, and its pairs keep their method and deletes."
                  .formatted(planned.name())));
      return;
    }
    ConversionRequest request = recommended.apply(wanted().conversion(), remote);
    JobOutcome first =
        JobRun.step(
            remote,
            "the first syncs",
            (service, key) -> service.conversions().submitConversion(request, key));
    System.err.println(first.text());
    if (JobOutcome.exitStatus(first.job()) != 0) {
      throw new CommandFailure(
          "Cannot follow as recommended: the first syncs did not all succeed, so no schedule was made. Remove the cause or give --exclude, and repeat the command.");
    }
  }

  FollowSchedule wanted() {
    ConversionRequest request = conversion.request();
    targets.stream()
        .map(Follow::source)
        .distinct()
        .forEach(source -> request.addSyncsItem(conversion.entry(source)));
    return FollowSchedule.of(schedule, request);
  }

  private static LakeName source(String target) {
    if (ConversionFlags.isBatchFile(target)) {
      throw new CommandFailure(
          "Cannot follow the batch file "
              + target
              + ": name the tables, or give 'tarn apply' a schedule with its entries and 'trigger: COMMIT'");
    }
    return LakeName.parse(target, "follow");
  }

  /** A corrected name makes another schedule, so this one would fail for ever. */
  private void remove(Schedule schedule, @Nullable String entityTag, List<ConvertedTable> pairs)
      throws ApiException, InterruptedException {
    remote.delete(
        service -> service.schedules().deleteSchedule(schedule.getId().toString(), entityTag));
    for (ConvertedTable pair : pairs) {
      if (pair.getLastError() != null
          && pair.getLastSyncedAt() == null
          && hasNoEarlierSync(pair, schedule)) {
        remote.delete(service -> service.conversions().forgetConvertedTable(pair.getId()));
      }
    }
  }

  private boolean hasNoEarlierSync(ConvertedTable pair, Schedule schedule)
      throws ApiException, InterruptedException {
    return remote
        .call(service -> service.conversions().listPastSyncs(pair.getId(), null, null))
        .getItems()
        .stream()
        .noneMatch(sync -> sync.getStartedAt().isBefore(schedule.getUpdatedAt()));
  }
}
