package dev.tarn.e2e;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;

/**
 * A seeded stream of changes to a keyed table, and the rows that it leaves. Tabs part the values.
 */
final class Changes {
  static final int PER_CHECKPOINT = 200;

  private static final int CHECKPOINTS = 5;

  private final Random random = new Random(1);
  private final Function<Random, String> keys;
  private final List<String> usedKeys = new ArrayList<>();
  private final Map<String, String> rows = new LinkedHashMap<>();
  private int version;

  Changes(Function<Random, String> keys) {
    this.keys = keys;
  }

  /** The changes of several checkpoints, each as the name of Flink's RowKind and a row. */
  List<String> nextRound() {
    List<String> round = new ArrayList<>();
    while (round.size() < (CHECKPOINTS - 1) * PER_CHECKPOINT) {
      round.add(change(usedKeys.isEmpty() || random.nextBoolean() ? newKey() : usedKey()));
    }
    // The last checkpoint only inserts, which leaves files that lose no row.
    while (round.size() < CHECKPOINTS * PER_CHECKPOINT) {
      round.add(change(newKey()));
    }
    return round;
  }

  Collection<String> rows() {
    return rows.values();
  }

  private String change(String key) {
    if (rows.containsKey(key) && random.nextInt(3) == 0) {
      return "DELETE\t" + rows.remove(key);
    }
    String row = key + "\tversion " + version++;
    return (rows.put(key, row) == null ? "INSERT\t" : "UPDATE_AFTER\t") + row;
  }

  private String newKey() {
    String key;
    do {
      key = keys.apply(random);
    } while (usedKeys.contains(key));
    usedKeys.add(key);
    return key;
  }

  /** Often the newest key, which so changes twice within a checkpoint. */
  private String usedKey() {
    return usedKeys.get(
        random.nextInt(5) == 0 ? usedKeys.size() - 1 : random.nextInt(usedKeys.size()));
  }
}
