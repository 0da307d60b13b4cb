package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.HealthState;
import dev.tarn.client.model.PastSync;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.SyncInput;
import dev.tarn.client.model.SyncStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Follows a table that takes a stream of upserts, and shows how far its CoW table lags. */
record UpsertDemo(Service service, String catalog, String schema) implements AutoCloseable {
  private static final String SCHEDULE = "tarn-demo-stream";
  private static final String TABLE = "accounts";
  private static final String COW_TABLE = "accounts_vectors";
  private static final int COMMITS = 4;
  private static final Duration BETWEEN_COMMITS = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofMillis(200);

  /** Removes what an earlier demo left. Call it before the sample tables are made anew. */
  void clear() throws ApiException {
    close();
    for (ConvertedTable pair : service.pairsNamed(new LakeName(catalog, schema, COW_TABLE))) {
      service.conversions().forgetConvertedTable(pair.getId());
    }
  }

  private Schedule follow() throws ApiException {
    ConversionRequest request =
        new ConversionRequest()
            .addSyncsItem(
                new SyncInput().catalog(catalog).schema(schema).morTable(TABLE).cowTable(COW_TABLE))
            .deletes(Deletes.VECTORS);
    return FollowSchedule.of(ScheduleFlags.named(SCHEDULE), request).save(service).schedule();
  }

  void show(Samples samples) throws ApiException, IOException, InterruptedException {
    System.out.printf(
        """

        Following %1$s.%2$s.%3$s, while a writer commits 100 upserts every %5$s s. It is as if you ran
          tarn follow %1$s.%2$s.%3$s --cow-table %4$s --deletes vectors
        """,
        catalog, schema, TABLE, COW_TABLE, BETWEEN_COMMITS.toSeconds());
    Schedule schedule = follow();
    await(schedule, pair -> pair.getLastSyncedAt() != null);
    String snapshot = samples.commitUpserts();
    for (int commit = 2; commit <= COMMITS; commit++) {
      Thread.sleep(BETWEEN_COMMITS.toMillis());
      snapshot = samples.commitUpserts();
    }
    String last = snapshot;
    ConvertedTable synced = await(schedule, pair -> last.equals(pair.getSourceSnapshotId()));
    List<PastSync> syncs =
        service.conversions().listPastSyncs(synced.getId(), null, null).getItems().stream()
            .filter(sync -> sync.getStatus() == SyncStatus.SYNCED)
            .sorted(Comparator.comparing(PastSync::getStartedAt))
            .toList();
    System.out.print(
        TextTable.of(syncs.subList(1, syncs.size()))
            .column("SYNC STARTED", sync -> Cells.time(sync.getStartedAt()))
            .column("ROWS", PastSync::getRowCount)
            .column("WRITTEN", sync -> Cells.size(sync.getBytesWritten()))
            .column("LAG", sync -> Cells.lag(sync.getLagSeconds())));
    System.out.printf(
        "LAG is the time from a commit until the CoW table showed it. The first sync, a copy of the table, wrote %s.%n",
        Cells.size(syncs.get(0).getBytesWritten()));
  }

  private ConvertedTable await(Schedule saved, Predicate<ConvertedTable> isReady)
      throws ApiException, InterruptedException {
    while (true) {
      Schedule schedule = service.schedules().getSchedule(saved.getId().toString());
      if (schedule.getHealth() == HealthState.FAILING) {
        throw new CommandFailure(
            "Cannot follow " + TABLE + ": " + requireNonNull(schedule.getHealthReason()));
      }
      for (ConvertedTable pair : service.pairsOf(schedule)) {
        if (isReady.test(pair)) {
          return pair;
        }
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  /** Deletes the schedule, so that no watcher runs on for a table that nobody writes to. */
  @Override
  public void close() throws ApiException {
    for (Schedule schedule : service.schedulesIn(catalog, schema)) {
      if (schedule.getName().equals(SCHEDULE)) {
        service.schedules().deleteSchedule(SCHEDULE, null);
      }
    }
  }
}
