package dev.tarn.e2e;

import static dev.tarn.e2e.SharedTarn.LAKE;
import static dev.tarn.e2e.SharedTarn.TARN;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.api.ErasuresApi;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.ErasureRequest;
import dev.tarn.client.model.ErasureResult;
import dev.tarn.client.model.ErasureStatus;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobResult;
import dev.tarn.client.model.UpkeepRequest;
import dev.tarn.client.model.UpkeepResult;
import dev.tarn.client.model.UpkeepStatus;
import java.nio.file.Path;
import java.util.Collections;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Upkeep, expiry and erasure of a table that a real Flink job upserts into. */
@Tag("full")
class FlinkUpkeepIT {
  private static final String SCHEMA = "upserted";

  @TempDir Path folder;

  private FlinkWriter flink;

  @AfterEach
  void stopFlink() {
    flink.close();
  }

  @Test
  void theJobNeverFailsAndRestartsFromItsCheckpointAfterAnExpiryAndAnErasure() throws Exception {
    startFlink(2);
    keepUpWhileItWrites(Deletes.POSITIONS);
    keepUpWhileItWrites(Deletes.REWRITE);

    flink.kill();
    flink.deleteLastUpserts();
    assertThat(expire().getSnapshotsExpired()).isPositive();
    flink.start();
    flink.assertRows();

    assertErased(resultWhileItWrites(erase()));
    flink.assertRows();

    // Now the last snapshot of Flink's holds rows that must go.
    flink.kill();
    flink.deleteLastUpserts();
    assertErased(result(erase()));
    flink.start();
    flink.assertRows();
  }

  /** Iceberg refuses Flink's vectors once the table's first snapshot has expired. */
  @Test
  void onFormat3TheJobStillCommitsVectorsAfterUpkeepAndAnExpiry() throws Exception {
    startFlink(3);
    keepUpWhileItWrites(Deletes.VECTORS);

    UpkeepResult expiry = expire();
    flink.commit();

    flink.assertRows();
    assertThat(flink.table.currentSnapshot().summary()).containsKey(SnapshotSummary.ADDED_DVS_PROP);
    assertThat(expiry.getMessage()).contains("Flink");
  }

  private void startFlink(int format) throws Exception {
    String name = "format_" + format;
    // At this target the first file is not small, so it stays and takes deletes in place.
    LAKE.createEmpty(SCHEMA, name, format)
        .updateProperties()
        .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "20000")
        .commit();
    flink = new FlinkWriter(folder, LAKE, SCHEMA, name);
    flink.start();
  }

  private UpkeepResult expire() throws Exception {
    return (UpkeepResult) result(upkeep(new UpkeepRequest().expireAfter("1ms")));
  }

  private void keepUpWhileItWrites(Deletes deletes) throws Exception {
    flink.commit();
    UpkeepResult result =
        (UpkeepResult) resultWhileItWrites(upkeep(new UpkeepRequest().deletes(deletes)));
    assertThat(result.getStatus()).as(result.toString()).isEqualTo(UpkeepStatus.DONE);
    flink.assertRows();
    // Flink deletes by position only in the files of the same checkpoint.
    FileScanTask largest =
        Collections.max(
            Lake.all(flink.table.newScan().planFiles()),
            comparing(task -> task.file().recordCount()));
    assertThat(largest.deletes())
        .filteredOn(file -> file.content() == FileContent.POSITION_DELETES)
        .hasSize(deletes == Deletes.REWRITE ? 0 : 1);
  }

  /** Flink's last commit follows the job's end. */
  private JobResult resultWhileItWrites(Job submitted) throws Exception {
    Job job = submitted;
    flink.commit();
    while (job.getFinishedAt() == null) {
      job = TARN.api.jobs().getJob(job.getId(), "200ms");
      flink.commit();
    }
    return result(job);
  }

  private static JobResult result(Job job) throws Exception {
    TARN.awaitSuccess(job);
    return TARN.api.results(job).get(0);
  }

  private Job upkeep(UpkeepRequest options) throws Exception {
    return TARN.upkeep(SCHEMA, flink.name, options.conf(SharedTarn.CONF).maxAttempts(1));
  }

  private Job erase() throws Exception {
    return new ErasuresApi(TARN.api.client())
        .submitErasure(
            new ErasureRequest()
                .catalog("lake")
                .schema(SCHEMA)
                .table(flink.name)
                .conf(SharedTarn.CONF)
                .maxAttempts(1),
            null);
  }

  private static void assertErased(JobResult result) {
    ErasureResult erasure = (ErasureResult) result;
    assertThat(erasure.getStatus()).as(erasure.toString()).isEqualTo(ErasureStatus.ERASED);
    assertThat(erasure.getFilesDeleted()).isPositive();
  }
}
