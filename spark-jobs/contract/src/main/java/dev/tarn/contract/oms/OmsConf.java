package dev.tarn.contract.oms;

import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings under {@code databricks.labs.deltaoms.}, with or without a leading "spark.". */
public final class OmsConf {
  public static final String PREFIX = "databricks.labs.deltaoms.";
  public static final String MAX_SNAPSHOT_ROWS = "action.snapshot.max.rows";

  private static final List<String> KEYS =
      Stream.concat(
              Stream.of(
                  "base.location",
                  "db.name",
                  "checkpoint.base",
                  "checkpoint.suffix",
                  "starting.stream",
                  "ending.stream",
                  "skip.path.config",
                  "skip.initialize",
                  "truncate.path.config",
                  "consolidate.wildcard.paths",
                  "trigger.interval",
                  "trigger.max.files",
                  "use.autoloader",
                  MAX_SNAPSHOT_ROWS),
              Arrays.stream(OmsTable.values()).map(OmsTable::confKey))
          .toList();

  private final Map<String, String> writtenAs = new HashMap<>();
  private final Map<String, String> values = new HashMap<>();
  private final Faults faults;

  /** A later map of settings overrides an earlier one. Faults are filed under the full key. */
  public OmsConf(List<Map<String, String>> layers, Faults faults) {
    this.faults = faults;
    layers.forEach(layer -> new TreeMap<>(layer).forEach(this::take));
  }

  private void take(String key, String value) {
    String bare = key.toLowerCase(Locale.ROOT).replaceFirst("^spark\\.", "");
    if (!bare.startsWith(PREFIX)) {
      return;
    }
    String name = bare.substring(PREFIX.length());
    if (KEYS.contains(name)) {
      writtenAs.put(name, key);
      values.put(name, Names.trim(value));
    } else {
      faults.add(key, Names.unknown("setting", name, KEYS));
    }
  }

  /** Files a fault for each setting that says where the store lies. */
  public void refuseLocation(String reason) {
    Stream.of("base.location", "db.name")
        .filter(values::containsKey)
        .forEach(key -> faults.add(writtenAs.getOrDefault(key, key), reason));
  }

  <T> @Nullable T get(String key, Function<String, T> parser) {
    return faults.parse(writtenAs.getOrDefault(key, key), values.get(key), parser);
  }
}
