package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.Method;
import java.util.List;
import java.util.Set;

/** What the key index saves, and what it costs. */
record KeyIndexes(Rig rig) {
  private static final long SMALL = Long.getLong("key-rows", 3_000_000);
  private static final int COMMITS = Integer.getInteger("key-commits", 3000);
  private static final int UPSERTS = 1000;

  /** Enough for each table to extend its index once. */
  private static final int SYNCS = 9;

  /** The two tables take turns, so that neither meets a warmer driver. */
  void growth(int times, boolean isText, double atMost) throws Exception {
    ScatteredKeys large = ScatteredKeys.write(rig, times * SMALL, isText);
    ScatteredKeys small = ScatteredKeys.write(rig, SMALL, isText);
    Timings onLarge = new Timings();
    Timings onSmall = new Timings();
    for (int round = 0; round < Timings.WARM_UP + SYNCS; round++) {
      large.upsert(UPSERTS);
      small.upsert(UPSERTS);
      onLarge.time(round, () -> large.sync(Method.REGISTER));
      onSmall.time(round, () -> small.sync(Method.REGISTER));
    }
    large.agree();
    small.agree();
    Report.growth(
        "1,000 upserts of scattered %s keys, VECTORS: %,d rows, and %,d"
            .formatted(isText ? "string" : "long", large.rows, small.rows),
        onLarge,
        onSmall,
        atMost);
    double perRow = (double) large.indexBytes() / (double) large.rows;
    Report.row(
        "The index, in bytes a row",
        Report.number(perRow),
        "",
        "",
        Report.target("under 12", perRow < 12));
  }

  void firstSync() throws Exception {
    ScatteredKeys table = ScatteredKeys.write(rig, 10 * SMALL, false);
    for (Method method : List.of(Method.MIRROR, Method.REGISTER)) {
      rig.tarn.sparkDefaults("spark.tarn.keyIndexAbove 1t");
      Timings scanning = firstSyncs(table, method);
      rig.newDriver();
      Report.growth(
          "The first %s of %,d rows with an index, and without".formatted(method, table.rows),
          firstSyncs(table, method),
          scanning,
          2);
    }
  }

  /** The driver's Flight Recorder tells which files it reads. */
  void filesOpened() throws Exception {
    ScatteredKeys table = ScatteredKeys.write(rig, SMALL / 3, false);
    for (int commit = 0; commit < COMMITS; commit++) {
      table.upsert(20);
    }
    table.sync(Method.REGISTER);
    int most = 0;
    for (int sync = 0; sync < SYNCS; sync++) {
      table.upsert(1);
      Set<String> read = Processes.filesRead(rig.tarn.drivers(), () -> table.sync(Method.REGISTER));
      read.retainAll(Set.copyOf(table.dataFiles()));
      assertThat(read).as("the footer of the new file").isNotEmpty();
      most = Math.max(most, read.size());
    }
    table.agree();
    Report.row(
        "One upsert after %,d commits of random keys: the most data files opened"
            .formatted(COMMITS),
        most,
        "",
        "",
        Report.target("30 at most", most <= 30));
  }

  private static Timings firstSyncs(ScatteredKeys original, Method method) throws Exception {
    Timings times = new Timings();
    for (int round = 0; round < Timings.ROUNDS; round++) {
      ScatteredKeys table = original.again();
      table.upsert(UPSERTS);
      times.time(round, () -> table.sync(method));
      table.deleteCowTable();
    }
    return times;
  }
}
