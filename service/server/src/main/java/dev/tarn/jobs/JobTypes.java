package dev.tarn.jobs;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** The job types that the features declare. */
@Component
class JobTypes {
  private final Map<String, JobType> byName;

  JobTypes(List<JobType> types) {
    byName = types.stream().collect(Collectors.toMap(JobType::name, Function.identity()));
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
