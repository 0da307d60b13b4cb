package dev.tarn.upkeep;

import dev.tarn.contract.conversion.ConversionSpec.Following;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.contract.watch.Write;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.OpenJobs;
import dev.tarn.schedules.ScheduledSpec;
import dev.tarn.schedules.Ticker;
import dev.tarn.upkeep.WrittenTables.Taken;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Makes the jobs of the schedules that run upkeep on commit, one at a time for each. */
@Component
public final class UpkeepOnCommit {
  private final WrittenTables written;
  private final UpkeepJobs jobs;
  private final OpenJobs open;
  private final Ticker ticker;
  private final JsonMapper json;

  UpkeepOnCommit(
      WrittenTables written, UpkeepJobs jobs, OpenJobs open, Ticker ticker, JsonMapper json) {
    this.written = written;
    this.jobs = jobs;
    this.open = open;
    this.ticker = ticker;
    this.json = json;
  }

  /** What the watcher is to poll for the schedule. */
  public List<TableSelection> tablesOf(ScheduledSpec schedule) {
    return specOf(schedule).tables();
  }

  /** Takes what the watcher has seen for this version of the schedule. */
  public void take(ScheduledSpec schedule, List<Write> writes) {
    UpkeepSpec spec = specOf(schedule);
    written.note(
        schedule,
        spec.deletes(),
        writes.stream()
            .filter(write -> spec.tables().stream().anyMatch(one -> one.selects(write.table())))
            .toList());
    submitFor(schedule.scheduleId());
  }

  @Scheduled(fixedDelay = 1000)
  void poll() {
    written.dueSchedules().forEach(this::submitFor);
  }

  private void submitFor(UUID scheduleId) {
    ticker.tickByCommit(scheduleId, this::nextJob);
  }

  private Optional<JobPayload> nextJob(ScheduledSpec schedule) {
    List<Taken> due =
        open.anyOf(schedule.scheduleId()) ? List.of() : written.takeDue(schedule.scheduleId());
    if (due.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        jobs.work(
            specOf(schedule)
                .narrowedTo(
                    due.stream().map(Taken::table).map(TableSelection::of).toList(),
                    Following.pacedAt(due.stream().mapToLong(Taken::paceMs)))));
  }

  private UpkeepSpec specOf(ScheduledSpec schedule) {
    return json.readValue(schedule.spec(), UpkeepSpec.class);
  }
}
