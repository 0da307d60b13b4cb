package dev.tarn.jobs;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A job's type and spec, and the names that it locks while it runs. This package never looks inside
 * the spec.
 *
 * @param spec JSON text, for the driver
 * @param exclusive names that no other job may lock meanwhile, such as a table's
 * @param shared names that jobs may share unless one locks them exclusively, such as that table's
 *     schema
 */
public record JobPayload(String type, String spec, List<String> exclusive, List<String> shared) {
  public JobPayload {
    exclusive = exclusive.stream().distinct().sorted().toList();
    Set<String> held = Set.copyOf(exclusive);
    shared = shared.stream().filter(name -> !held.contains(name)).distinct().sorted().toList();
  }

  public JobPayload alsoLocking(List<String> moreExclusive, List<String> moreShared) {
    return new JobPayload(
        type,
        spec,
        Stream.concat(exclusive.stream(), moreExclusive.stream()).toList(),
        Stream.concat(shared.stream(), moreShared.stream()).toList());
  }
}
