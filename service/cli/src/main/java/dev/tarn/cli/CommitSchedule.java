package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.ApiException;
import dev.tarn.client.ApiResponse;
import dev.tarn.client.model.ChangeAction;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.ScheduleRequest;
import dev.tarn.client.model.Trigger;
import dev.tarn.contract.input.Names;
import java.net.HttpURLConnection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schedule with the trigger COMMIT that a command asks for, whatever its job.
 *
 * @param tables each once, sorted
 * @param minInterval null if the command does not name it
 */
record CommitSchedule(
    String name, List<LakeName> tables, String engine, @Nullable String minInterval) {
  private static final String DEFAULT_ENGINE = "local";
  private static final int LONGEST_STEM = 80;

  /** What saving did. */
  record Saved(
      Schedule schedule, @Nullable String entityTag, ChangeAction action, boolean resumed) {
    boolean isNew() {
      return action == ChangeAction.CREATE;
    }

    String describe() {
      String subject = " the schedule " + schedule.getName();
      return switch (action) {
        case CREATE -> "Created" + subject;
        case UPDATE -> (resumed ? "Changed and resumed" : "Changed") + subject;
        case UNCHANGED, DELETE, UNKNOWN_DEFAULT_OPEN_API ->
            resumed ? "Resumed" + subject : "Left" + subject + " as it was";
      };
    }
  }

  /** With no name given, the name is the prefix and the tables. */
  static CommitSchedule of(
      String prefix, ScheduleFlags flags, Stream<LakeName> named, @Nullable String engine) {
    List<LakeName> tables = sorted(named);
    String runsOn = requireNonNullElse(engine, DEFAULT_ENGINE);
    try {
      String name =
          flags.name == null ? nameFor(prefix, tables, runsOn) : Names.checkTitle(flags.name);
      return new CommitSchedule(name, tables, runsOn, flags.minInterval);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure("Cannot read --name: it " + e.getMessage());
    }
  }

  /** Where the readable part could also stand for other tables, a hash of them all follows it. */
  private static String nameFor(String prefix, List<LakeName> tables, String engine) {
    LakeName first = tables.get(0);
    String suffix = engine.equals(DEFAULT_ENGINE) ? "" : "@" + engine;
    String table = first.toString().replaceFirst("\\.\\*$", "");
    String stem = prefix + table + suffix;
    boolean isNestedSchema = first.table() == null && first.schema().contains(".");
    if (tables.size() == 1
        && !isNestedSchema
        && table.matches("[\\w.-]+")
        && stem.length() <= LONGEST_STEM) {
      return stem;
    }
    String readable = stem.replaceAll("[^\\w.@-]", "");
    UUID hash = UUID.nameUUIDFromBytes((tables + suffix).getBytes(UTF_8));
    return readable.substring(0, Math.min(readable.length(), LONGEST_STEM))
        + "-"
        + hash.toString().substring(0, 8);
  }

  /**
   * Creates the schedule, or changes the one of this name. Each PUT is conditional, so that it
   * cannot overwrite what was saved since the read.
   */
  Saved save(Service service, ScheduleRequest ifNew, Function<Schedule, ScheduleRequest> ifKnown)
      throws ApiException {
    Optional<ApiResponse<Schedule>> found = find(service);
    if (found.isEmpty()) {
      ApiResponse<Schedule> created =
          service.schedules().replaceScheduleWithHttpInfo(name, ifNew, null, "*");
      return new Saved(created.getData(), Service.entityTag(created), ChangeAction.CREATE, false);
    }
    Schedule known = found.get().getData();
    String knownTag = Service.entityTag(found.get());
    ApiResponse<Schedule> saved =
        service.schedules().replaceScheduleWithHttpInfo(name, ifKnown.apply(known), knownTag, null);
    // Only the tag shows a change of a secret, but a resume changes the tag too.
    boolean same =
        known.getPaused()
            ? Objects.equals(known.getConversion(), saved.getData().getConversion())
                && Objects.equals(known.getUpkeep(), saved.getData().getUpkeep())
                && Objects.equals(known.getMinInterval(), saved.getData().getMinInterval())
            : Objects.equals(knownTag, Service.entityTag(saved));
    return new Saved(
        saved.getData(),
        Service.entityTag(saved),
        same ? ChangeAction.UNCHANGED : ChangeAction.UPDATE,
        known.getPaused());
  }

  Optional<ApiResponse<Schedule>> find(Service service) throws ApiException {
    try {
      return Optional.of(service.schedules().getScheduleWithHttpInfo(name));
    } catch (ApiException e) {
      if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The request for a new schedule, without its job. */
  ScheduleRequest request() {
    return new ScheduleRequest()
        .trigger(Trigger.COMMIT)
        .paused(false)
        .minInterval("default".equalsIgnoreCase(minInterval) ? null : minInterval);
  }

  /** The same for a known one. The service keeps its scopes and secrets. */
  ScheduleRequest request(Schedule known) {
    ScheduleRequest request = request().webhookOn(known.getWebhookOn());
    return minInterval == null ? request.minInterval(known.getMinInterval()) : request;
  }

  /** Returns the known schedule's job, which must be of the command's kind and run on commit. */
  <T> T jobOf(Schedule known, Function<Schedule, @Nullable T> field) {
    if (known.getTrigger() != Trigger.COMMIT) {
      throw taken("runs by cron");
    }
    T job = field.apply(known);
    if (job == null) {
      throw taken("submits another kind of job");
    }
    return job;
  }

  void requireSameTables(Stream<LakeName> stored, @Nullable String storedEngine) {
    List<LakeName> followed = sorted(stored);
    String runsOn = requireNonNullElse(storedEngine, DEFAULT_ENGINE);
    if (!followed.equals(tables) || !runsOn.equals(engine)) {
      throw taken("follows " + names(followed) + " on the engine " + runsOn);
    }
  }

  CommandFailure taken(String reason) {
    return new CommandFailure(
        "Cannot follow %s: the schedule %s exists, and %s. Give another --name, or run '%s' first."
            .formatted(names(tables), name, reason, Schedules.command("delete", name)));
  }

  private static @Nullable String names(List<LakeName> tables) {
    return Cells.firstFew(tables.stream().map(LakeName::toString).toList());
  }

  private static List<LakeName> sorted(Stream<LakeName> tables) {
    return tables.distinct().sorted(Comparator.comparing(LakeName::toString)).toList();
  }
}
