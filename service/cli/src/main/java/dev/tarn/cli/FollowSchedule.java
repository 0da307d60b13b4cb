package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.cli.CommitSchedule.Saved;
import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.ScheduleRequest;
import dev.tarn.client.model.SyncInput;
import java.util.List;
import java.util.stream.Stream;

/**
 * The schedule that a follow command asks for.
 *
 * @param conversion has only the options that the command names
 */
record FollowSchedule(CommitSchedule schedule, ConversionRequest conversion) {

  static FollowSchedule of(ScheduleFlags flags, ConversionRequest conversion) {
    return new FollowSchedule(
        CommitSchedule.of("follow-", flags, sources(conversion), conversion.getEngine()),
        conversion);
  }

  Saved save(Service service) throws ApiException {
    return schedule.save(service, schedule.request().conversion(conversion), this::over);
  }

  /** The known schedule with the named options. */
  ScheduleRequest over(Schedule known) {
    ConversionRequest stored = schedule.jobOf(known, Schedule::getConversion);
    schedule.requireSameTables(sources(stored), stored.getEngine());
    ConversionRequest merged = JobMerge.of(stored, conversion);
    for (int i = 0; i < entries(stored).size(); i++) {
      LakeName before = LakeName.cowTable(entries(stored).get(i));
      if (!before.equals(LakeName.cowTable(entries(merged).get(i)))) {
        throw schedule.taken("syncs to " + before + ", which would fall behind");
      }
    }
    return schedule.request(known).conversion(merged);
  }

  private static Stream<LakeName> sources(ConversionRequest job) {
    return entries(job).stream().map(LakeName::source);
  }

  private static List<SyncInput> entries(ConversionRequest job) {
    return requireNonNull(job.getSyncs());
  }
}
