package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.UpkeepRequest;
import dev.tarn.client.model.UpkeepResult;
import dev.tarn.client.model.UpkeepStatus;
import dev.tarn.e2e.Lake;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;

/** Upkeep of the backlog. Each run has a twin of its own. */
record Upkeeps(Rig rig) {
  private static final double TOLERANCE = 0.2;

  void besideTheProcedure() throws Exception {
    Backlog backlog = rig.backlog();
    Timings rewrite = new Timings();
    Timings vectors = new Timings();
    Timings tuned = new Timings();
    long ourBytes = 0;
    long theirBytes = 0;
    for (int round = 0; round < Timings.ROUNDS; round++) {
      Twin rewritten = twinFor(Deletes.REWRITE);
      Twin withVectors = twinFor(Deletes.VECTORS);
      Twin theirs = backlog.twin(2);
      rewrite.time(round, () -> run(rewritten, Deletes.REWRITE));
      vectors.time(round, () -> run(withVectors, Deletes.VECTORS));
      tuned.time(round, () -> Procedures.compact(rig.spark, theirs.schema(), "t"));
      ourBytes = withVectors.bytesWritten();
      theirBytes = theirs.bytesWritten();
      rewritten.assertNoDeleteApplies();
      theirs.assertNoDeleteApplies();
      if (round >= Timings.WARM_UP) {
        for (Twin twin : List.of(rewritten, withVectors, theirs)) {
          backlog.check(twin);
        }
      }
    }
    Report.compare("Upkeep of 5M rows after 300 commits of upserts, REWRITE", rewrite, tuned, 5);
    Report.compare("The same, VECTORS", vectors, tuned, 20);
    Report.fewerBytes(ourBytes, theirBytes, 20);
  }

  void predictions() throws Exception {
    for (Deletes deletes : List.of(Deletes.REWRITE, Deletes.VECTORS)) {
      Twin twin = twinFor(deletes);
      Set<String> gone = dataFiles(twin.load());
      UpkeepResult plan = twin.upkeep(new UpkeepRequest().deletes(deletes).dryRun(true));
      assertThat(plan.getStatus()).isEqualTo(UpkeepStatus.PLANNED);
      assertThat(twin.folder()).doesNotExist();
      run(twin, deletes);
      rig.backlog().check(twin);

      Table after = twin.load();
      gone.removeAll(dataFiles(after));
      String work = "The dry run of " + deletes + ", and the real run: ";
      compare(work + "bytes written", plan.getBytesWritten(), twin.contentBytesWritten());
      compare(work + "files rewritten", plan.getFilesRewritten(), gone.size());
      compare(
          work + "bytes after",
          plan.getBytesAfter(),
          total(after, SnapshotSummary.TOTAL_FILE_SIZE_PROP));
      compare(
          work + "files after",
          plan.getFilesAfter(),
          total(after, SnapshotSummary.TOTAL_DATA_FILES_PROP));
      compare(
          work + "delete files after",
          plan.getDeleteFilesAfter(),
          total(after, SnapshotSummary.TOTAL_DELETE_FILES_PROP));
    }
  }

  private Twin twinFor(Deletes deletes) {
    return rig.backlog().twin(deletes == Deletes.VECTORS ? 3 : 2);
  }

  private static void run(Twin twin, Deletes deletes) throws Exception {
    assertThat(twin.upkeep(new UpkeepRequest().deletes(deletes)).getStatus())
        .isEqualTo(UpkeepStatus.DONE);
  }

  private static Set<String> dataFiles(Table table) {
    return new HashSet<>(Lake.dataFiles(table, task -> true));
  }

  private static long total(Table table, String key) {
    return Long.parseLong(table.currentSnapshot().summary().get(key));
  }

  private static void compare(String work, long predicted, long real) {
    double error = predicted == real ? 0 : (double) (predicted - real) / real;
    Report.row(
        work,
        "%,d".formatted(predicted),
        "%,d".formatted(real),
        "%+.1f%%".formatted(100 * error),
        Report.target("within 20%", Math.abs(error) <= TOLERANCE));
  }
}
