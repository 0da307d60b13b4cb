package dev.tarn.e2e;

import static dev.tarn.e2e.SharedTarn.LAKE;
import static dev.tarn.e2e.SharedTarn.TARN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.client.api.ErasuresApi;
import dev.tarn.client.api.SchedulesApi;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.ErasureRequest;
import dev.tarn.client.model.ErasureStatus;
import dev.tarn.client.model.HealthState;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.ScheduleRequest;
import dev.tarn.client.model.Trigger;
import dev.tarn.client.model.UpkeepEntry;
import dev.tarn.client.model.UpkeepRequest;
import dev.tarn.samples.TableWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.commons.io.FilenameUtils;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real watcher on the built-in engine. */
@Tag("full")
class FollowIT {
  private static final String SCHEMA = "followed";

  @Test
  void aSchemaIsKeptLevelThroughChangesFailuresAndAKill() throws Exception {
    List.of("idle", "busy", "broken", "remade")
        .forEach(table -> LAKE.create(SCHEMA, table, Lake.Delete.POSITION));
    try (Following following = Following.start(TARN, LAKE, SCHEMA, "local");
        Connection postgres = TARN.postgres()) {
      await().ignoreExceptions().until(() -> following.pair("idle").getHealth() == HealthState.OK);
      List.of("busy", "broken", "remade").forEach(following::awaitLevel);
      ConvertedTable idle = following.pair("idle");
      LAKE.create(SCHEMA, "later", Lake.Delete.EQUALITY);

      // One table's delete file is missing, and another table is gone.
      Table broken = LAKE.load(SCHEMA, "broken");
      Path deletes = commitDeleteWithoutItsFile(broken);
      LAKE.drop(SCHEMA, "remade");
      await().until(() -> following.pair("broken").getHealth() == HealthState.FAILING);
      await().until(() -> following.pair("remade").getHealth() == HealthState.FAILING);
      following.delete("busy", 11);
      following.awaitLevel("busy");
      assertThat(following.pair("remade").getLastError().getCode()).isEqualTo("TABLE_NOT_FOUND");
      assertThat(following.pair("broken").getLagSeconds()).isPositive();
      assertThat(following.schedule().getHealth()).isEqualTo(HealthState.FAILING);

      // All of this happens while nothing watches.
      TARN.processOfDriver(following.watcher(postgres, "local")).destroyForcibly();
      Files.move(hidden(deletes), deletes);
      LAKE.create(SCHEMA, "remade", Lake.Delete.EQUALITY);
      following.delete("remade", 12);
      LAKE.load(SCHEMA, "busy").updateSchema().addColumn("added", Types.DateType.get()).commit();

      List.of("busy", "broken", "remade", "later").forEach(following::awaitLevel);
      await().until(() -> following.schedule().getHealth() == HealthState.OK);
      OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
      await().until(() -> following.pair("idle").getCheckedAt().isAfter(now));
      assertThat(following.pair("idle"))
          .extracting(ConvertedTable::getLastJobId, ConvertedTable::getLagSeconds)
          .containsExactly(idle.getLastJobId(), 0.0);
    }
  }

  @Test
  void anErasureAndUpkeepOnCommitWorkBesideAWriterAndAFollowingSchedule() throws Exception {
    String schema = "erased";
    Table people = LAKE.createEmpty(schema, "people", 2);
    TableWriter writer = new TableWriter(people);
    writer.append(List.of(writer.row(1L, "Ada Quill"), writer.row(2L, "Bo Reed")));

    try (Following following = Following.start(TARN, LAKE, schema, "local")) {
      following.awaitLevel("people");
      following.delete("people", 1);
      following.awaitLevel("people");
      Table cow = LAKE.load(schema, "people_cow");
      for (Table table : List.of(people, cow)) {
        assertThat(search("Ada Quill", table))
            .extracting(file -> FilenameUtils.getExtension(file.toString()))
            .contains("parquet", "avro");
      }

      Job erasure =
          new ErasuresApi(TARN.api.client())
              .submitErasure(
                  new ErasureRequest().catalog("lake").schema(schema).maxAttempts(1), null);
      for (int i = 0; erasure.getFinishedAt() == null; i++) {
        writer.upsert("id", List.of(writer.row(3L, "version " + i)));
        erasure = TARN.api.jobs().getJob(erasure.getId(), "500ms");
      }
      TARN.awaitSuccess(erasure);
      assertThat(TARN.api.results(erasure))
          .extracting("table", "status")
          .containsExactly(
              tuple("people", ErasureStatus.ERASED), tuple("people_cow", ErasureStatus.ERASED));
      for (Table table : List.of(people, cow)) {
        assertThat(search("Ada Quill", table)).isEmpty();
        assertThat(search("Bo Reed", table)).isNotEmpty();
      }

      keepUpOnCommit(following, writer);
      following.awaitLevel("people");
      assertThat(Lake.rows(LAKE.load(schema, "people_cow")))
          .containsExactlyInAnyOrder("2 Bo Reed", "3 last");
      await().until(() -> following.schedule().getHealth() == HealthState.OK);
    }
  }

  /** It runs once when it is saved, once for a write, and not for its own commits. */
  private static void keepUpOnCommit(Following following, TableWriter writer) throws Exception {
    writer.upsert("id", List.of(writer.row(3L, "last but one")));
    SchedulesApi schedules = new SchedulesApi(TARN.api.client());
    String id =
        schedules
            .createSchedule(
                new ScheduleRequest()
                    .name("kept")
                    .trigger(Trigger.COMMIT)
                    .minInterval("0s")
                    .upkeep(
                        new UpkeepRequest()
                            .addTablesItem(
                                new UpkeepEntry().catalog("lake").schema(following.schema()))))
            .getId()
            .toString();
    Callable<List<String>> states =
        () ->
            new ObjectMapper()
                .readTree(TARN.call("GET", "/api/v1/jobs?scheduleId=" + id, "").body())
                .path("items")
                .valueStream()
                .map(job -> job.path("state").asText())
                .toList();
    try {
      await().until(states, List.of("SUCCEEDED")::equals);
      writer.upsert("id", List.of(writer.row(3L, "last")));
      await().until(states, List.of("SUCCEEDED", "SUCCEEDED")::equals);
      // One poll serves both schedules, and the service has acted on it once it takes the next.
      for (int poll = 0; poll < 2; poll++) {
        OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
        await().until(() -> following.pair("people").getCheckedAt().isAfter(now));
      }
      assertThat(states.call()).hasSize(2);
      writer.table().refresh();
      assertThat(Lake.dataFiles(writer.table(), file -> !file.deletes().isEmpty())).isEmpty();
    } finally {
      schedules.deleteSchedule(id, null);
    }
  }

  /** A sync may be writing or deleting a file just then. */
  private static List<Path> search(String text, Table table) {
    return await()
        .ignoreExceptions()
        .until(() -> FolderSearch.holding(text, table), Objects::nonNull);
  }

  /** Returns where the file belongs. It lies beside that place. */
  private static Path commitDeleteWithoutItsFile(Table table) throws Exception {
    Transaction commit = table.newTransaction();
    new TableWriter(commit.table()).deleteByKey("id", List.of(15L));
    DeleteFile added =
        commit.table().currentSnapshot().addedDeleteFiles(table.io()).iterator().next();
    Path file = Path.of(added.location().replaceFirst("^file:", ""));
    Files.move(file, hidden(file));
    commit.commitTransaction();
    return file;
  }

  private static Path hidden(Path file) {
    return file.resolveSibling("hidden");
  }
}
