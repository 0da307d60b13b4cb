package dev.tarn.benchmark;

import static dev.tarn.benchmark.LargeTable.ROWS;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Deletes;
import dev.tarn.e2e.Lake;
import java.io.File;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** A sync after each commit of upserts, beside the procedures after each. */
record Upserts(Rig rig) {
  /** The keys all lie in one file. */
  void recentKeys() throws Exception {
    Timings tarn = new Timings();
    Timings tuned = new Timings();
    for (int round = 0; round < Timings.ROUNDS; round++) {
      UpsertStream ours = new UpsertStream(rig, 100_000);
      UpsertStream theirs = new UpsertStream(rig, 100_000);
      double ourTime = 0;
      double theirTime = 0;
      for (int step = 0; step < 10; step++) {
        ours.upsert();
        theirs.upsert();
        ourTime += Timings.of(() -> rig.convert(Lake.request(ours.schema, "t")));
        theirTime += Timings.of(() -> rig.large().procedures(theirs.schema, false));
      }
      tarn.add(round, ourTime);
      tuned.add(round, theirTime);
      rig.agree(ours.schema + ".t_cow", theirs.schema + ".t_cow");
    }
    Report.compare("Ten rounds of upserts", tarn, tuned, Report.NO_SLOWER);
  }

  /** Each commit hits every file. */
  void vectors() throws Exception {
    UpsertStream ours = new UpsertStream(rig, ROWS);
    UpsertStream theirs = new UpsertStream(rig, ROWS);
    ConversionRequest request = Lake.request(ours.schema, "t").deletes(Deletes.VECTORS);
    Timings tarn = new Timings();
    Timings tuned = new Timings();
    long ourBytes = 0;
    long theirBytes = 0;
    for (int round = 0; round < Timings.ROUNDS; round++) {
      ours.upsert();
      theirs.upsert();
      Set<File> ourFiles = files(ours);
      Set<File> theirFiles = files(theirs);
      tarn.time(round, () -> rig.convert(request));
      tuned.time(round, () -> rig.large().procedures(theirs.schema, false));
      ourBytes = bytesAdded(ours, ourFiles);
      theirBytes = bytesAdded(theirs, theirFiles);
      rig.agree(ours.schema + ".t_cow", theirs.schema + ".t_cow");
    }
    Report.compare("5M rows, upserts of 1,000 random keys, VECTORS", tarn, tuned, 20);
    Report.fewerBytes(ourBytes, theirBytes, 50);
  }

  private static long bytesAdded(UpsertStream stream, Set<File> before) {
    return files(stream).stream()
        .filter(file -> !before.contains(file))
        .mapToLong(File::length)
        .sum();
  }

  /** The files in the folder of the schema, which holds the source and the CoW table. */
  private static Set<File> files(UpsertStream stream) {
    File source =
        new File(new org.apache.hadoop.fs.Path(stream.table.location()).toUri().getPath());
    return new HashSet<>(FileUtils.listFiles(source.getParentFile(), null, true));
  }
}
