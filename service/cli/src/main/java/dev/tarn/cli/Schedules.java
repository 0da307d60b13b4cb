package dev.tarn.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.client.ApiClient;
import dev.tarn.client.ApiException;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.Trigger;
import dev.tarn.contract.input.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "schedules",
    description =
        "List, show, run, pause, resume and delete schedules. 'tarn follow', 'tarn upkeep --follow' and 'tarn apply' create them.")
final class Schedules implements Callable<Integer> {
  private static final String KEY = "<name or id>";

  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    list();
    return 0;
  }

  @Command(description = "List the schedules. The default.")
  void list() throws ApiException, InterruptedException {
    ObjectMapper json = ApiClient.createDefaultObjectMapper();
    List<Schedule> schedules = remote.call(service -> service.schedulesIn(null, null));
    output.print(
        schedules,
        TextTable.of(schedules)
            .column("NAME", Schedule::getName)
            .column("WHEN", Schedules::when)
            .column("ZONE", Schedule::getTimeZone)
            .column("HEALTH", Schedule::getHealth)
            .column("NEXT TICK", Schedules::next)
            .column("JOB", row -> job(json.valueToTree(row)))
            .column("LAST TICK", row -> Cells.time(row.getLastTickAt()))
            .column("WORKS ON", row -> Cells.firstFew(row.getWorksOn())));
  }

  /** The name of the field that holds its job. */
  private static @Nullable String job(JsonNode schedule) {
    return schedule
        .propertyStream()
        .filter(field -> field.getValue().isObject())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable String when(Schedule schedule) {
    if (schedule.getTrigger() != Trigger.COMMIT) {
      return schedule.getCron();
    }
    String interval = schedule.getMinInterval();
    return interval == null || Durations.parse(interval).isZero()
        ? "on commit"
        : "on commit, " + interval + " apart";
  }

  private static @Nullable String next(Schedule schedule) {
    if (schedule.getPaused()) {
      return "paused";
    }
    if (schedule.getTrigger() != Trigger.COMMIT) {
      return Cells.time(schedule.getNextTickAt());
    }
    return schedule.getWatching() ? "watching" : "not watching yet";
  }

  /** A subcommand as it is typed into a shell. */
  static String command(String verb, String name) {
    return "tarn schedules " + verb + " " + Shell.quote(name);
  }

  @Command(description = "Show every field of a schedule.")
  void show(@Parameters(paramLabel = KEY) String key) throws ApiException, InterruptedException {
    Schedule schedule = get(key);
    List<Field> fields = new ArrayList<>();
    addFields(fields, "", ApiClient.createDefaultObjectMapper().valueToTree(schedule));
    output.print(
        schedule, TextTable.of(fields).column("FIELD", Field::path).column("VALUE", Field::value));
  }

  @Command(
      description =
          "Run a schedule's whole job now, even if it is paused. It is refused while one of its jobs has not ended.")
  int run(@Parameters(paramLabel = KEY) String key, @Mixin SubmitFlags flags)
      throws ApiException, InterruptedException {
    return new JobRun(remote, flags, output.json)
        .run((service, idempotencyKey) -> service.schedules().runSchedule(key, idempotencyKey));
  }

  @Command(description = "Pause a schedule. A job that it has submitted goes on.")
  void pause(@Parameters(paramLabel = KEY) String key) throws ApiException, InterruptedException {
    Schedule schedule = remote.call(service -> service.schedules().pauseSchedule(key));
    output.print(schedule, "Paused " + schedule.getName());
  }

  @Command(
      description = "Resume a schedule from its next tick, or with the commits that it missed.")
  void resume(@Parameters(paramLabel = KEY) String key) throws ApiException, InterruptedException {
    Schedule schedule = remote.call(service -> service.schedules().resumeSchedule(key));
    String next =
        schedule.getTrigger() == Trigger.COMMIT
            ? "It catches up on the tables that moved meanwhile, and follows commits again."
            : "Its next tick is at " + Cells.time(schedule.getNextTickAt());
    output.print(schedule, "Resumed " + schedule.getName() + ". " + next);
  }

  @Command(description = "Delete a schedule. Its jobs and CoW tables stay.")
  void delete(@Parameters(paramLabel = KEY) String key) throws ApiException, InterruptedException {
    Schedule schedule = get(key);
    remote.delete(service -> service.schedules().deleteSchedule(schedule.getId().toString(), null));
    output.print(schedule, "Deleted " + schedule.getName());
  }

  private Schedule get(String key) throws ApiException, InterruptedException {
    return remote.call(service -> service.schedules().getSchedule(key));
  }

  private record Field(String path, String value) {}

  private static void addFields(List<Field> fields, String field, JsonNode value) {
    if (value.isObject()) {
      String prefix = field.isEmpty() ? "" : field + ".";
      value.forEachEntry((name, inner) -> addFields(fields, prefix + name, inner));
    } else if (value.isArray()) {
      for (int i = 0; i < value.size(); i++) {
        addFields(fields, field + "[" + i + "]", value.get(i));
      }
    } else {
      fields.add(new Field(field, value.asText()));
    }
  }
}
