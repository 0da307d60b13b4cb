package dev.tarn.watch;

import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.WatchList;
import dev.tarn.contract.watch.WatchReply;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.contract.watch.WatchReport.ScheduleState;
import dev.tarn.contract.watch.Write;
import dev.tarn.conversion.FollowedPairs;
import dev.tarn.launch.DriverCallers;
import dev.tarn.schedules.ScheduledSpec;
import dev.tarn.schedules.ScheduledSpecs;
import dev.tarn.schedules.Watch;
import dev.tarn.schedules.Watches;
import dev.tarn.security.Hashes;
import dev.tarn.upkeep.UpkeepOnCommit;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Takes a watcher's report, and tells it what to poll. */
@Hidden
@RestController
record WatchController(
    DriverCallers callers,
    Watches watches,
    ScheduledSpecs specs,
    FollowedPairs pairs,
    UpkeepOnCommit upkeep,
    JsonMapper json) {

  @PostMapping(DriverProtocol.BASE + DriverProtocol.WATCH)
  WatchReply report(HttpServletRequest request) throws IOException {
    Watch watch = callers.watchOf(request);
    WatchReport report = json.readValue(request.getInputStream(), WatchReport.class);
    List<Watches.Member> members = watches.members(watch);
    Map<UUID, String> current =
        members.stream().collect(Collectors.toMap(Watches.Member::id, Watches.Member::version));
    List<PairState> states = pairs.take(watch.engine(), current.keySet(), report.sightings());
    report.writes().stream()
        .collect(Collectors.groupingBy(Write::scheduleId))
        .forEach(
            (id, writes) ->
                specAt(id, current.get(id))
                    .filter(WatchController::isUpkeep)
                    .ifPresent(schedule -> upkeep.take(schedule, writes)));
    watches.note(members, report.schedules());
    String version =
        Hashes.sha256(
            members.stream()
                .map(member -> member.id() + member.version())
                .collect(Collectors.joining()));
    return new WatchReply(
        version.equals(report.listVersion())
            ? null
            : new WatchList(version, followed(members, report)),
        states);
  }

  private List<WatchList.Followed> followed(List<Watches.Member> members, WatchReport report) {
    Map<UUID, String> held =
        report.schedules().stream()
            .collect(Collectors.toMap(ScheduleState::id, ScheduleState::version));
    return members.stream()
        .flatMap(member -> specAt(member.id(), member.version()).stream())
        .map(schedule -> followed(schedule, held.get(schedule.scheduleId())))
        .toList();
  }

  private WatchList.Followed followed(ScheduledSpec schedule, @Nullable String heldVersion) {
    String version = schedule.savedAt().toString();
    return new WatchList.Followed(
        schedule.scheduleId(),
        version,
        isUpkeep(schedule) ? List.of() : pairs.entriesOf(schedule),
        isUpkeep(schedule) ? upkeep.tablesOf(schedule) : List.of(),
        schedule.scopes().onAnyEngine(),
        version.equals(heldVersion) ? List.of() : pairs.syncedBy(schedule));
  }

  /** One that was saved a moment ago is left out, until the next report finds the list outdated. */
  private Optional<ScheduledSpec> specAt(UUID id, @Nullable String version) {
    return specs.of(id).filter(schedule -> schedule.savedAt().toString().equals(version));
  }

  private static boolean isUpkeep(ScheduledSpec schedule) {
    return schedule.type().equals(UpkeepSpec.TYPE);
  }
}
