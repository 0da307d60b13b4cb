package dev.tarn.schedules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.input.Binder;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.LenientJson;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.conversion.Conversions;
import dev.tarn.conversion.Drops;
import dev.tarn.jobs.Submission;
import dev.tarn.oms.OmsSubmissions;
import dev.tarn.security.SecretBox;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Checks, stores and shows the submission of a schedule. */
@Component
class ScheduledJobs {
  private final Conversions conversions;
  private final Drops drops;
  private final OmsSubmissions oms;
  private final SecretBox box;
  private final JsonMapper json;

  ScheduledJobs(
      Conversions conversions, Drops drops, OmsSubmissions oms, SecretBox box, JsonMapper json) {
    this.conversions = conversions;
    this.drops = drops;
    this.oms = oms;
    this.box = box;
    this.json = json;
  }

  /** Returns the submission, or throws with these faults and all that were collected before. */
  Submission check(ScheduledJob job, Faults faults) {
    if (Stream.of(job.conversion(), job.drop(), job.oms()).filter(Objects::nonNull).count() != 1) {
      faults.add("conversion", "give exactly one of conversion, drop and oms");
      throw faults.refusal();
    }
    if (job.conversion() != null) {
      return conversions.check(job.conversion(), faults.under("conversion"));
    }
    if (job.drop() != null) {
      return drops.check(job.drop(), faults.under("drop"));
    }
    ScheduledOms step = requireNonNull(job.oms());
    String store = faults.require("oms.store", step.store(), oms::declared);
    if (store == null) {
      throw faults.refusal();
    }
    return oms.check(
        store,
        requireNonNullElse(step.step(), OmsStep.REFRESH),
        step.request(),
        faults.under("oms"));
  }

  static boolean needsAdmin(ScheduledJob job) {
    return job.drop() != null || (job.oms() != null && job.oms().request().wipes());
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
