package dev.tarn.jobs;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The job types that the features declare. */
@Component
class JobTypes {
  private final Map<String, JobType> byName = new HashMap<>();

  JobTypes(List<JobType> types) {
    types.forEach(type -> type.names().forEach(name -> byName.put(name, type)));
  }

  JobType named(String name) {
    return requireNonNull(
        byName.get(name),
        () -> "Cannot handle a job of type " + name + ": a newer replica submitted it");
  }

  Set<String> names() {
    return byName.keySet();
  }
}
