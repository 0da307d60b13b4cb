package dev.tarn.schedules;

import dev.tarn.api.EntityTags;
import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Permission;
import dev.tarn.api.Unchecked;
import dev.tarn.health.HealthState;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.SubjectFilter;
import dev.tarn.jobs.Submissions;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/schedules")
@Tag(name = "Schedules", description = "Submissions that repeat by cron, or follow commits.")
record ScheduleController(Schedules schedules, ScheduleList list, ExtraRuns runs) {
  private static final String KEY = "The schedule's id or name.";

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Create a schedule")
  ResponseEntity<Schedule> createSchedule(
      @RequestBody Unchecked<ScheduleRequest> request, Caller caller) {
    Schedule schedule = schedules.create(request, caller);
    return ResponseEntity.created(URI.create("/api/v1/schedules/" + schedule.id())).body(schedule);
  }

  @GetMapping
  @Operation(summary = "List the schedules")
  Page<Schedule> listSchedules(
      @RequestParam(required = false) @Nullable List<HealthState> health,
      SubjectFilter subject,
      @Parameter(description = ScheduleList.SORTS) @RequestParam(required = false)
          @Nullable String sort,
      @Parameter(description = "Default: all of them.") @RequestParam(required = false)
          @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      Caller caller) {
    return list.page(caller, subject, health, sort, Paging.orAll(limit, cursor));
  }

  @GetMapping("/{id}")
  @Operation(summary = "Get a schedule")
  Schedule getSchedule(
      @Parameter(description = KEY) @PathVariable String id, Caller caller, EntityTags tags) {
    return schedules.get(id, caller, tags);
  }

  @GetMapping("/{id}/can-edit")
  @Operation(summary = "Say whether the caller could save a schedule as it is, and if not, why")
  Permission canEditSchedule(@Parameter(description = KEY) @PathVariable String id, Caller caller) {
    return schedules.canEdit(id, caller);
  }

  @PutMapping("/{id}")
  @Operation(
      summary = "Replace a schedule, or create one by name",
      description =
          "It takes what a GET returns. A secret that is given as *** stays as it is stored.")
  Schedule replaceSchedule(
      @Parameter(description = KEY) @PathVariable String id,
      @RequestBody Unchecked<ScheduleRequest> request,
      Caller caller,
      EntityTags tags) {
    return schedules.replace(id, request, caller, tags);
  }

  @PostMapping("/{id}/pause")
  @Operation(summary = "Pause a schedule; a job that it has submitted goes on")
  Schedule pauseSchedule(@Parameter(description = KEY) @PathVariable String id, Caller caller) {
    return schedules.setPaused(id, true, caller);
  }

  @PostMapping("/{id}/resume")
  @Operation(summary = "Resume a schedule from its next tick")
  Schedule resumeSchedule(@Parameter(description = KEY) @PathVariable String id, Caller caller) {
    return schedules.setPaused(id, false, caller);
  }

  @PostMapping("/{id}/run")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary = "Submit a schedule's whole job now",
      description =
          "The caller needs what submitting that job needs. A paused schedule stays paused, and no tick is moved. It is refused while a job of the schedule has not ended.")
  ResponseEntity<Job> runSchedule(
      @Parameter(description = KEY) @PathVariable String id,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      Caller caller) {
    return Submissions.accepted(runs.submit(id, caller, idempotencyKey));
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a schedule; its jobs stay")
  void deleteSchedule(
      @Parameter(description = KEY) @PathVariable String id, Caller caller, EntityTags tags) {
    schedules.delete(id, caller, tags);
  }
}
