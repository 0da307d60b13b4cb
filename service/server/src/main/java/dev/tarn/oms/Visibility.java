package dev.tarn.oms;

import dev.tarn.security.Caller;
import dev.tarn.security.Role;

/** A commit's parameters can hold predicates, and those can hold personal data. */
public final class Visibility {
  // Writers add parameters of their own, so this lists what is harmless, not what is not.
  private static final String HARMLESS =
      """
      'mode', 'outputMode', 'partitionBy', 'clusterBy', 'zOrderBy', 'auto', 'queryId', 'epochId', 'isManaged',
      'version', 'timestamp', 'status', 'retentionCheckEnabled', 'specifiedRetentionMillis', 'defaultRetentionMillis'""";

  private Visibility() {}

  /** SQL for the operation_parameters of the commit "c" that this caller may see. */
  public static String parameters(Caller caller) {
    return caller.has(Role.ADMIN)
        ? "c.operation_parameters"
        : "(SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(c.operation_parameters) WHERE key IN ("
            + HARMLESS
            + "))";
  }
}
