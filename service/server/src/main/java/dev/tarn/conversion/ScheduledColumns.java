package dev.tarn.conversion;

import dev.tarn.api.ApiException;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.schedules.ScheduledSpec;
import dev.tarn.schedules.ScheduledSpecs;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Refuses a job after which a schedule would publish a left-out column by itself. */
@Component
record ScheduledColumns(ScheduledSpecs schedules, PairSchedules links, PairRows rows) {
  private static final String CODE = "SCHEDULE_WOULD_PUBLISH";

  /** A schedule's list replaces the pair's at each of its runs, and so does its reset. */
  void requireNoneUndoes(String engine, SyncEntries job) {
    if (job.all().stream().noneMatch(entry -> job.optionsOf(entry).pair().choosesColumns())) {
      return;
    }
    List<PairName> listed = rows.ofSources(engine, job).stream().map(StoredPair::name).toList();
    for (ScheduledSpec schedule : schedules.of(ConversionSpec.TYPE, engine)) {
      SyncEntries scheduled = links.entriesOf(schedule);
      Stream<PairName> named =
          Stream.concat(job.all().stream(), scheduled.all().stream())
              .filter(entry -> entry.morTable() != null)
              .map(PairName::of);
      for (PairName pair : Stream.concat(named, listed.stream()).toList()) {
        if (job.entryOf(pair).isEmpty() || scheduled.entryOf(pair).isEmpty()) {
          continue;
        }
        PairOptions asked = job.optionsOf(pair).pair();
        if (!showsNoMore(scheduled.optionsOf(pair).pair().over(asked), asked)) {
          throw ApiException.conflict(
              CODE,
              "Cannot choose the columns of %s: the next run of the schedule %s would replace that list. Change the list in the schedule."
                  .formatted(pair.cowTable(), schedule.scheduleId()));
        }
      }
    }
  }

  /** A drop takes the pair's list with it. */
  void requireNoneRemakes(StoredPair pair) {
    for (ScheduledSpec schedule : schedules.of(ConversionSpec.TYPE, pair.engine)) {
      SyncEntries scheduled = links.entriesOf(schedule);
      if (scheduled.sync(pair)
          && !showsNoMore(scheduled.optionsOf(pair.name()).pair(), pair.lastOptions().options())) {
        throw ApiException.conflict(
            CODE,
            "Cannot drop %s: the schedule %s would make it again with the columns that it leaves out. Give the schedule the pair's list, or take the table out of it."
                .formatted(pair.target(), schedule.scheduleId()));
      }
    }
  }

  /**
   * Lists of different forms cannot be compared without the table, so they count as showing more.
   */
  private static boolean showsNoMore(PairOptions later, PairOptions now) {
    return now.columns().isEmpty()
        ? later.excludeColumns().containsAll(now.excludeColumns())
        : !later.columns().isEmpty() && now.columns().containsAll(later.columns());
  }
}
