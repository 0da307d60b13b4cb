package dev.tarn.schedules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.LenientJson;
import dev.tarn.contract.input.Names;
import dev.tarn.engines.ConfPolicy;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.JobTypes;
import dev.tarn.jobs.Submission;
import dev.tarn.security.SecretBox;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads, stores and shows the job of a schedule, of whichever type. */
@Component
class ScheduledJobs {

  private final Map<String, JobType<?, ?>> byField = new LinkedHashMap<>();
  private final SecretBox box;
  private final JsonMapper json;

  ScheduledJobs(JobTypes types, SecretBox box, JsonMapper json) {
    types.all().forEach(type -> byField.put(type.shape().field(), type));
    this.box = box;
    this.json = json;
  }

  /** Finds the one job among the fields, or throws with all faults. */
  ScheduledJob<?> read(Map<String, Object> fields, Faults faults) {
    List<ScheduledJob<?>> jobs = new ArrayList<>();
    fields.forEach(
        (name, value) -> {
          JobType<?, ?> type =
              byField.values().stream()
                  .filter(known -> Names.fold(known.shape().field()).equals(Names.fold(name)))
                  .findFirst()
                  .orElse(null);
          if (type == null) {
            faults.add(name, Names.unknown("field", name, knownFields()));
          } else if (value instanceof Map<?, ?> request) {
            jobs.add(ScheduledJob.bind(type, request, faults));
          } else {
            faults.add(name, "must be an object");
          }
        });
    if (jobs.size() != 1) {
      faults.add("conversion", "give exactly one of " + String.join(", ", byField.keySet()));
      throw faults.refusal();
    }
    return jobs.get(0);
  }

  private List<String> knownFields() {
    return Stream.concat(
            Arrays.stream(ScheduleRequest.class.getRecordComponents())
                .map(RecordComponent::getName)
                .filter(name -> !name.equals("job")),
            byField.keySet().stream())
        .toList();
  }

  String seal(ScheduledJob<?> job) {
    return box.seal(json.writeValueAsString(Map.of(job.field(), job.request())));
  }

  ScheduledJob<?> open(String sealed) {
    byte[] stored = box.open(sealed).getBytes(UTF_8);
    return Faults.check(
        faults -> read(LenientJson.readObject(stored, "the stored submission"), faults));
  }

  /** Checks the stored job against the settings and the schedule's rights as they are now. */
  Submission recheck(StoredSchedule schedule) {
    return open(schedule.sealedJob).check(schedule.submitter(), new Faults());
  }

  /** Equal for jobs that one watcher can serve. */
  String watchKey(Submission submission) {
    return box.fingerprint(
        json.writeValueAsString(ConfPolicy.forCatalogs(submission.options().conf())));
  }

  /** A field for each job type, of which one is not null. */
  Map<String, @Nullable Record> fields(ScheduledJob<?> job) {
    Map<String, @Nullable Record> fields = new LinkedHashMap<>();
    byField
        .keySet()
        .forEach(field -> fields.put(field, field.equals(job.field()) ? job.request() : null));
    return fields;
  }

  @Nullable String webhook(ScheduledJob<?> job) {
    return tree(job).path("webhook").asString(null);
  }

  Map<String, String> conf(ScheduledJob<?> job) {
    return tree(job)
        .path("conf")
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, setting -> setting.getValue().asString()));
  }

  /** A webhook's URL counts as a secret. */
  ScheduledJob<?> masked(ScheduledJob<?> job) {
    ObjectNode request = tree(job);
    if (request.hasNonNull("webhook")) {
      request.put("webhook", Secrets.MASK);
    }
    for (Map.Entry<String, JsonNode> setting : request.path("conf").properties()) {
      if (Secrets.isSecret(setting.getKey(), setting.getValue().asString())) {
        setting.setValue(json.stringNode(Secrets.MASK));
      }
    }
    return with(job, request);
  }

  /** The job with each masked secret as the stored job has it. */
  ScheduledJob<?> unmasked(ScheduledJob<?> job, @Nullable String sealed, Faults faults) {
    ObjectNode request = tree(job);
    JsonNode stored =
        sealed == null ? json.missingNode() : json.readTree(box.open(sealed)).path(job.field());
    Faults ofJob = faults.under(job.field());
    unmask(request, "webhook", stored, ofJob);
    if (request.path("conf") instanceof ObjectNode conf) {
      List.copyOf(conf.propertyNames())
          .forEach(key -> unmask(conf, key, stored.path("conf"), ofJob.under("conf")));
    }
    return with(job, request);
  }

  private static void unmask(ObjectNode given, String field, JsonNode stored, Faults faults) {
    if (!Secrets.MASK.equals(given.path(field).asString(null))) {
      return;
    }
    if (stored.hasNonNull(field)) {
      given.set(field, stored.path(field));
    } else {
      faults.add(
          field,
          "is the mask "
              + Secrets.MASK
              + ", and the schedule has no such secret to keep; give the secret itself");
    }
  }

  private ObjectNode tree(ScheduledJob<?> job) {
    return json.valueToTree(job.request());
  }

  private ScheduledJob<?> with(ScheduledJob<?> job, ObjectNode request) {
    return ScheduledJob.bind(
        job.type(),
        LenientJson.readObject(json.writeValueAsBytes(request), job.field()),
        new Faults());
  }
}
