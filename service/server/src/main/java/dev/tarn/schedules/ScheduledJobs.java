package dev.tarn.schedules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.input.Binder;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.LenientJson;
import dev.tarn.conversion.Conversions;
import dev.tarn.conversion.Drops;
import dev.tarn.jobs.Submission;
import dev.tarn.security.SecretBox;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Checks, stores and shows the submission of a schedule. */
@Component
class ScheduledJobs {
  private final Conversions conversions;
  private final Drops drops;
  private final SecretBox box;
  private final JsonMapper json;

  ScheduledJobs(Conversions conversions, Drops drops, SecretBox box, JsonMapper json) {
    this.conversions = conversions;
    this.drops = drops;
    this.box = box;
    this.json = json;
  }

  /** Returns the submission, or throws with these faults and all that were collected before. */
  Submission check(ScheduledJob job, Faults faults) {
    if (job.conversion() != null && job.drop() == null) {
      return conversions.check(job.conversion(), faults.under("conversion"));
    }
    if (job.drop() != null && job.conversion() == null) {
      return drops.check(job.drop(), faults.under("drop"));
    }
    faults.add("conversion", "give exactly one of conversion and drop");
    throw faults.refusal();
  }

  static boolean needsAdmin(ScheduledJob job) {
    return job.drop() != null;
  }

  String seal(ScheduledJob job) {
    return box.seal(json.writeValueAsString(job));
  }

  ScheduledJob open(String sealed) {
    return bind(box.open(sealed));
  }

  /** The submission with its secrets masked. A webhook's URL counts as one. */
  ScheduledJob shown(String sealed) {
    JsonNode job = json.readTree(box.open(sealed));
    for (JsonNode part : job) {
      if (part.hasNonNull("webhook")) {
        ((ObjectNode) part).put("webhook", Secrets.MASK);
      }
      if (part.path("conf") instanceof ObjectNode conf) {
        conf.propertyStream()
            .filter(entry -> Secrets.isSecret(entry.getKey(), entry.getValue().asString()))
            .toList()
            .forEach(entry -> conf.put(entry.getKey(), Secrets.MASK));
      }
    }
    return bind(job.toString());
  }

  private static ScheduledJob bind(String text) {
    Faults faults = new Faults();
    ScheduledJob job =
        Binder.bind(
            LenientJson.readObject(text.getBytes(UTF_8), "the stored submission"),
            ScheduledJob.class,
            faults);
    // An option that only a newer replica knows must not be dropped silently.
    faults.throwIfAny();
    return job;
  }
}
