package dev.tarn.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.Names;
import dev.tarn.jobs.JobOptions;
import dev.tarn.security.Role;
import java.security.Principal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Creates and changes schedules. */
@Service
@Transactional
class Schedules {
  private final StoredSchedules stored;
  private final ScheduledJobs scheduled;

  Schedules(StoredSchedules stored, ScheduledJobs scheduled) {
    this.stored = stored;
    this.scheduled = scheduled;
  }

  List<Schedule> list() {
    return stored.findAllByOrderByName().stream().map(this::show).toList();
  }

  Schedule get(UUID id) {
    return show(stored.findById(id).orElseThrow(() -> ApiException.notFound("schedule", id)));
  }

  Schedule create(ScheduleRequest request, Faults faults, Principal caller) {
    StoredSchedule schedule = new StoredSchedule();
    schedule.id = UUID.randomUUID();
    define(schedule, request, faults, caller);
    return save(schedule, requireNonNullElse(request.paused(), false), caller);
  }

  Schedule replace(UUID id, ScheduleRequest request, Faults faults, Principal caller) {
    StoredSchedule schedule = changeable(id, caller);
    boolean paused = requireNonNullElse(request.paused(), schedule.nextTickAt == null);
    define(schedule, request, faults, caller);
    return save(schedule, paused, caller);
  }

  Schedule setPaused(UUID id, boolean paused, Principal caller) {
    StoredSchedule schedule = changeable(id, caller);
    return paused == (schedule.nextTickAt == null)
        ? show(schedule)
        : save(schedule, paused, caller);
  }

  void delete(UUID id, Principal caller) {
    stored.delete(changeable(id, caller));
  }

  private StoredSchedule changeable(UUID id, Principal caller) {
    StoredSchedule schedule =
        stored.findLockedById(id).orElseThrow(() -> ApiException.notFound("schedule", id));
    if (schedule.adminOnly) {
      Role.ADMIN.require(caller, "change this schedule");
    }
    return schedule;
  }

  private void define(
      StoredSchedule schedule, ScheduleRequest request, Faults faults, Principal caller) {
    schedule.adminOnly = ScheduledJobs.needsAdmin(request.job());
    if (schedule.adminOnly) {
      Role.ADMIN.require(caller, "schedule this job");
    }
    String name = faults.require("name", request.name(), Names::checkTitle);
    faults.require("cron", request.cron(), Cron::parse);
    ZoneId zone = faults.parse("timeZone", request.timeZone(), Schedules::zone);
    JobOptions options = scheduled.check(request.job(), faults).options();
    if (options.conf().containsValue(Secrets.MASK)) {
      throw new InvalidInputException(
          "conf",
          "holds the mask " + Secrets.MASK + " of an earlier answer; send the secret itself");
    }
    schedule.name = requireNonNull(name);
    schedule.cron = requireNonNull(request.cron());
    schedule.timeZone = zone == null ? "UTC" : zone.getId();
    schedule.sealedJob = scheduled.seal(request.job());
    schedule.lastError = null;
  }

  private Schedule save(StoredSchedule schedule, boolean paused, Principal caller) {
    try {
      schedule.updatedAt = stored.now();
      schedule.updatedBy = caller.getName();
      schedule.nextTickAt = null;
      if (!paused) {
        schedule.planAfter(schedule.updatedAt);
      }
      return show(stored.saveAndFlush(schedule));
    } catch (DataIntegrityViolationException e) {
      throw ApiException.conflict(
          "NAME_TAKEN", "Cannot save the schedule: the name " + schedule.name + " is taken");
    }
  }

  private Schedule show(StoredSchedule schedule) {
    return new Schedule(
        schedule.id,
        schedule.name,
        schedule.cron,
        schedule.timeZone,
        schedule.nextTickAt == null,
        scheduled.shown(schedule.sealedJob),
        schedule.nextTickAt,
        schedule.lastTickAt,
        schedule.lastJobId,
        schedule.lastError,
        schedule.skippedTicks,
        schedule.updatedBy,
        schedule.updatedAt);
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'" + name + "' " + Names.unknown("time zone", name, ZoneId.getAvailableZoneIds()), e);
    }
  }
}
