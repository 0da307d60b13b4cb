package dev.tarn.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.api.EntityTags;
import dev.tarn.api.Permission;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.Names;
import dev.tarn.health.HealthState;
import dev.tarn.jobs.JobAuthorizer;
import dev.tarn.jobs.JobTypes;
import dev.tarn.jobs.Submission;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import dev.tarn.security.Team;
import dev.tarn.setup.Change;
import dev.tarn.setup.Declarations;
import dev.tarn.setup.Definition;
import dev.tarn.setup.Versions;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Creates and changes schedules. A key is a schedule's id or its name. */
@Service
@Transactional
@Order(2)
class Schedules implements Declarations<ScheduleRequest> {
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final StoredSchedules stored;
  private final ScheduledJobs scheduled;
  private final ScheduleViews views;
  private final JobTypes types;
  private final JobAuthorizer authorizer;
  private final Versions versions;
  private final EntityManager entities;
  private final ApplicationEventPublisher events;

  Schedules(
      StoredSchedules stored,
      ScheduledJobs scheduled,
      ScheduleViews views,
      JobTypes types,
      JobAuthorizer authorizer,
      Versions versions,
      EntityManager entities,
      ApplicationEventPublisher events) {
    this.events = events;
    this.versions = versions;
    this.entities = entities;
    this.stored = stored;
    this.scheduled = scheduled;
    this.views = views;
    this.types = types;
    this.authorizer = authorizer;
  }

  private record Checked(ScheduleDeclaration declaration, Submission submission) {}

  @Override
  public SortedMap<String, Definition> list(Caller caller) {
    SortedMap<String, Definition> byName = new TreeMap<>();
    stored
        .visibleTo(caller)
        .forEach(schedule -> byName.put(schedule.name, views.definition(schedule)));
    return byName;
  }

  Schedule get(String key, Caller caller, EntityTags tags) {
    return tagged(readable(key, caller), tags);
  }

  Permission canEdit(String key, Caller caller) {
    StoredSchedule schedule = readable(key, caller);
    return Permission.of(
        () -> {
          requireChangeable(schedule, caller);
          try {
            authorizer.require(
                scheduled.open(schedule.sealedJob).check(caller, new Faults()), caller);
          } catch (InvalidInputException ignored) {
            // An edit is how such a job is mended.
          }
        });
  }

  Schedule create(Unchecked<ScheduleRequest> request, Caller caller) {
    versions.awaitSetup();
    Checked checked =
        request.check((body, faults) -> check(body, body.name(), null, faults, caller));
    return views.show(define(null, checked, caller));
  }

  /** Creates it if the key is a name that none has. */
  Schedule replace(String key, Unchecked<ScheduleRequest> request, Caller caller, EntityTags tags) {
    versions.awaitSetup();
    StoredSchedule known = locked(key).orElse(null);
    if (known != null) {
      requireChangeable(known, caller);
    } else if (id(key).isPresent()) {
      throw missing(key);
    }
    requireVersion(known, tags, "save the schedule " + key);
    Checked checked =
        request.check(
            (body, faults) -> {
              if (known == null && body.name() != null && !body.name().equals(key)) {
                faults.add("name", "must be left out, or be the name in the route: " + key);
              }
              String name = requireNonNullElse(body.name(), known == null ? key : known.name);
              return check(body, name, known, faults, caller);
            });
    return tagged(define(known, checked, caller), tags);
  }

  private Schedule tagged(StoredSchedule schedule, EntityTags tags) {
    tags.send(versions.of(views.definition(schedule)));
    return views.show(schedule);
  }

  private void requireVersion(@Nullable StoredSchedule known, EntityTags tags, String action) {
    tags.require(
        () -> known == null ? null : versions.of(views.definition(known)),
        known == null ? "" : known.updatedBy,
        action);
  }

  @Override
  public Change.DeclarationKind kind() {
    return Change.DeclarationKind.SCHEDULE;
  }

  @Override
  public Class<ScheduleRequest> requestType() {
    return ScheduleRequest.class;
  }

  @Override
  public void put(ScheduleRequest request, Caller caller, Faults faults) {
    // Or each query would look through all the schedules that the set-up has read so far.
    entities.clear();

    Optional<String> name = Optional.ofNullable(request.name()).map(Names::composed);
    // With no lock at first: a schedule's ticks and the ends of its jobs would wait for the whole
    // set-up.
    StoredSchedule seen = name.flatMap(stored::findByName).orElse(null);
    if (seen != null) {
      caller.require(seen.subjects(), "change the schedule " + seen.name);
      if (views.same(seen, check(request, request.name(), seen, faults, caller).declaration())) {
        return;
      }
      entities.clear();
    }
    StoredSchedule known = name.flatMap(stored::findLockedByName).orElse(null);
    if (known != null) {
      requireChangeable(known, caller);
    }
    define(known, check(request, request.name(), known, faults, caller), caller);
  }

  Schedule setPaused(String key, boolean paused, Caller caller) {
    versions.awaitSetup();
    StoredSchedule schedule = changeable(key, caller);
    if (!paused) {
      caller.require(schedule.mayChange(), "resume this schedule");
    }
    return views.show(
        paused == schedule.paused ? schedule : save(schedule, paused, caller, stored.now()));
  }

  void delete(String key, Caller caller, EntityTags tags) {
    versions.awaitSetup();
    requireVersion(changeable(key, caller), tags, "delete the schedule " + key);
    delete(key, caller);
  }

  @Override
  public void delete(String key, Caller caller) {
    entities.clear();
    StoredSchedule schedule = changeable(key, caller);
    stored.delete(schedule);
    stored.flush();
    events.publishEvent(new ScheduleDeleted(schedule.id));
  }

  private StoredSchedule readable(String key, Caller caller) {
    StoredSchedule schedule =
        id(key)
            .flatMap(stored::findById)
            .or(() -> stored.findByName(Names.composed(key)))
            .orElseThrow(() -> missing(key));
    caller.require(schedule.subjects(), "read the schedule " + key);
    return schedule;
  }

  Optional<StoredSchedule> locked(String key) {
    return id(key)
        .flatMap(stored::findLockedById)
        .or(() -> stored.findLockedByName(Names.composed(key)));
  }

  private StoredSchedule changeable(String key, Caller caller) {
    StoredSchedule schedule = locked(key).orElseThrow(() -> missing(key));
    requireChangeable(schedule, caller);
    return schedule;
  }

  private static void requireChangeable(StoredSchedule schedule, Caller caller) {
    caller.require(schedule.subjects(), "change this schedule");
    caller.require(schedule.adminOnly ? Role.ADMIN : Role.OPERATOR, "change this schedule");
  }

  private Checked check(
      ScheduleRequest request,
      @Nullable String name,
      @Nullable StoredSchedule known,
      Faults faults,
      Caller caller) {
    String title = faults.require("name", name, Names::checkTitle);
    Timing timing = Timing.check(request, faults);
    ScheduledJob<?> job =
        scheduled.unmasked(
            scheduled.read(request.job(), faults), known == null ? null : known.sealedJob, faults);
    WebhookOn webhookOn = requireNonNullElse(request.webhookOn(), WebhookOn.JOB_END);
    if (webhookOn == WebhookOn.HEALTH_CHANGE && scheduled.webhook(job) == null) {
      faults.add("webhookOn", "needs the job to have a webhook");
    }
    if (timing.followsCommits()) {
      job.checkCommitTrigger(faults);
    }
    Scopes scopes = Scopes.given(request.scopes(), known != null, faults.under("scopes"));
    Submission submission = job.check(caller, faults);
    return new Checked(
        new ScheduleDeclaration(
            requireNonNull(title),
            timing,
            requireNonNullElse(request.paused(), known != null && known.paused),
            webhookOn,
            scopes,
            job),
        submission);
  }

  private StoredSchedule define(@Nullable StoredSchedule known, Checked checked, Caller caller) {
    ScheduleDeclaration declaration = checked.declaration();
    Submission submission = checked.submission();
    authorizer.require(submission, caller);
    Scopes scopes =
        caller.delegate(
            declaration.scopes(),
            known == null ? null : Scopes.parse(known.scopes),
            authorizer.needed(submission));
    Instant now = stored.now();
    StoredSchedule schedule = known == null ? blank(now) : known;
    List<Scope> earlier = schedule.subjects();
    if (known == null || !known.timing.equals(declaration.timing())) {
      schedule.intervalMs = declaration.timing().intervalMs();
    }
    schedule.name = declaration.name();
    schedule.timing = declaration.timing();
    schedule.watchKey = schedule.timing.followsCommits() ? scheduled.watchKey(submission) : null;
    schedule.sealedJob = scheduled.seal(declaration.job());
    schedule.adminOnly = types.role(submission) == Role.ADMIN;
    if (known == null || !scopes.equals(Scopes.parse(known.scopes))) {
      schedule.team = caller.takingOverFrom(Team.of(scopes)).team().key();
    }
    schedule.scopes = scopes.names();
    schedule.describe(submission, authorizer);
    schedule.described = true;
    schedule.lastError = null;
    if (schedule.timing.followsCommits()) {
      // With idle tables, no job would come to clear it. A failing pair still shows.
      schedule.clearFailures();
    } else if (schedule.failure != null && !schedule.subjects().equals(earlier)) {
      // Its readers may be others now.
      schedule.failure = "Its last job failed, before it was changed.";
    }
    if (declaration.webhookOn() != schedule.webhookOn) {
      schedule.webhookOn = declaration.webhookOn();
      schedule.announcedHealth = HealthState.OK;
    }
    schedule.definedAt = now;
    StoredSchedule saved = save(schedule, declaration.paused(), caller, now);
    saved.scheduledSpec().ifPresent(events::publishEvent);
    return saved;
  }

  private static StoredSchedule blank(Instant now) {
    StoredSchedule schedule = new StoredSchedule();
    schedule.id = UUID.randomUUID();
    schedule.createdAt = now;
    return schedule;
  }

  private StoredSchedule save(StoredSchedule schedule, boolean paused, Caller caller, Instant now) {
    schedule.updatedAt = now;
    schedule.updatedBy = caller.name();
    schedule.paused = paused;
    schedule.nextTickAt = schedule.timing.nextAfter(now);
    schedule.watching = false;
    schedule.watchProblem = null;
    try {
      return stored.saveAndFlush(schedule);
    } catch (DataIntegrityViolationException e) {
      throw ApiException.conflict(
          "NAME_TAKEN", "Cannot save the schedule: the name " + schedule.name + " is taken");
    }
  }

  private static Optional<UUID> id(String key) {
    return Optional.of(key).filter(ID.asMatchPredicate()).map(UUID::fromString);
  }

  static ApiException missing(String key) {
    return ApiException.notFound("schedule", key);
  }
}
