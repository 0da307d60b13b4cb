package dev.tarn.schedules;

import dev.tarn.api.Bodies;
import dev.tarn.api.Page;
import dev.tarn.contract.input.Faults;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.security.Principal;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/schedules")
@Tag(name = "Schedules", description = "Submissions that repeat by cron.")
class ScheduleController {
  private final Schedules schedules;

  ScheduleController(Schedules schedules) {
    this.schedules = schedules;
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(
      summary = "Create a schedule",
      requestBody =
          @RequestBody(
              required = true,
              content =
                  @Content(
                      mediaType = "application/json",
                      schema = @Schema(implementation = ScheduleRequest.class))))
  ResponseEntity<Schedule> createSchedule(HttpServletRequest http, Principal caller)
      throws IOException {
    Faults faults = new Faults();
    Schedule schedule =
        schedules.create(Bodies.read(http, ScheduleRequest.class, faults), faults, caller);
    return ResponseEntity.created(URI.create("/api/v1/schedules/" + schedule.id())).body(schedule);
  }

  @GetMapping
  @Operation(summary = "List the schedules")
  Page<Schedule> listSchedules() {
    return Page.whole(schedules.list());
  }

  @GetMapping("/{id}")
  @Operation(summary = "Get a schedule")
  Schedule getSchedule(@PathVariable UUID id) {
    return schedules.get(id);
  }

  @PutMapping("/{id}")
  @Operation(
      summary = "Replace a schedule",
      requestBody =
          @RequestBody(
              required = true,
              content =
                  @Content(
                      mediaType = "application/json",
                      schema = @Schema(implementation = ScheduleRequest.class))))
  Schedule replaceSchedule(@PathVariable UUID id, HttpServletRequest http, Principal caller)
      throws IOException {
    Faults faults = new Faults();
    return schedules.replace(id, Bodies.read(http, ScheduleRequest.class, faults), faults, caller);
  }

  @PostMapping("/{id}/pause")
  @Operation(summary = "Pause a schedule; a job that it has submitted goes on")
  Schedule pauseSchedule(@PathVariable UUID id, Principal caller) {
    return schedules.setPaused(id, true, caller);
  }

  @PostMapping("/{id}/resume")
  @Operation(summary = "Resume a schedule from its next tick")
  Schedule resumeSchedule(@PathVariable UUID id, Principal caller) {
    return schedules.setPaused(id, false, caller);
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a schedule; its jobs stay")
  void deleteSchedule(@PathVariable UUID id, Principal caller) {
    schedules.delete(id, caller);
  }
}
