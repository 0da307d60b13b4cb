package dev.tarn.iceberg.watch;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.contract.watch.WatchList;
import dev.tarn.contract.watch.WatchList.Followed;
import dev.tarn.contract.watch.WatchReply;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.contract.watch.WatchReport.ScheduleState;
import dev.tarn.contract.watch.Write;
import dev.tarn.driver.Watcher;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.watch.poll.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * The service's side of a watcher that runs twenty times as fast as a real one. It syncs nothing.
 */
final class FakeService implements AutoCloseable {

  final List<WatchReport> reports = new CopyOnWriteArrayList<>();
  final Map<KnownPair, PairState> pairs = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> loop;
  private volatile WatchList list = new WatchList("", List.of());
  private volatile boolean closed;

  FakeService(SparkSession spark) {
    this(spark, Duration.ofMinutes(10));
  }

  /** A failure that may pass becomes a problem once it has outlasted the patience. */
  FakeService(SparkSession spark, Duration patience) {
    Timing fast = new Timing(50, 100, 4_500, 1_500, 600_000, patience.toMillis());
    loop = CompletableFuture.runAsync(() -> serve(spark, fast), work -> new Thread(work).start());
  }

  private void serve(SparkSession spark, Timing timing) {
    try (Watcher watcher = new IcebergWatcher(spark, timing)) {
      while (!closed) {
        WatchReport report = watcher.awaitReport();
        WatchList current = list;
        List<PairState> answers = report.sightings().stream().map(this::answer).toList();
        watcher.accept(
            new WatchReply(
                current.version().equals(report.listVersion()) ? null : current, answers));
        reports.add(report);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private PairState answer(Sighting sighting) {
    if (sighting.mayBeNew() && sighting.sourceVersion() != null) {
      pairs.putIfAbsent(
          sighting.pair(), PairState.of(null, null, Refs.MAIN, Duration.ofMinutes(5)));
    }
    return pairs.getOrDefault(sighting.pair(), PairState.NO_PAIR);
  }

  static Followed schedule(Lake lake, String... flags) {

    return new Followed(
        UUID.randomUUID(),
        "1",
        WatchList.entriesOf(lake.spec(null, flags)),
        List.of(),
        lake.scopes,
        List.of());
  }

  static Followed upkeep(Lake lake, TableSelection... tables) {
    return new Followed(UUID.randomUUID(), "1", List.of(), List.of(tables), lake.scopes, List.of());
  }

  /** The last writes that were told of the table, oldest first. */
  List<String> writes(String table) {
    return reports.stream()
        .flatMap(report -> report.writes().stream())
        .filter(write -> write.table().table().equals(table))
        .map(Write::lastWrite)
        .toList();
  }

  static KnownPair pair(Lake lake, String table) {
    return new KnownPair(lake.name(table), lake.name(table + "_cow"));
  }

  void follow(Followed... schedules) {
    list = new WatchList(UUID.randomUUID().toString(), List.of(schedules));
  }

  /** Records a sync, as the service does with its result. */
  void show(Lake lake, ConversionResult synced) {
    pairs.put(
        new KnownPair(lake.name(synced.morTable()), lake.name(synced.cowTable())),
        PairState.of(
            synced.sourceVersion(),
            synced.sourceSnapshotId(),
            new Refs(synced.branch(), synced.tags()),
            Duration.ofMinutes(5)));
  }

  List<Sighting> sightings(String table) {
    return reports.stream()
        .flatMap(report -> report.sightings().stream())
        .filter(sighting -> sighting.pair().source().table().equals(table))
        .toList();
  }

  /** Waits for such a sighting in a report that is still to come. */
  Sighting next(String table, Predicate<Sighting> wanted) {
    int earlier = sightings(table).size();
    return await()
        .until(
            () -> sightings(table).stream().skip(earlier).filter(wanted).findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  /** Waits until the schedule's last state is such. */
  ScheduleState state(Followed schedule, Predicate<ScheduleState> wanted) {
    return await()
        .until(
            () ->
                reports.stream()
                    .flatMap(report -> report.schedules().stream())
                    .filter(
                        state ->
                            state.id().equals(schedule.id())
                                && state.version().equals(schedule.version()))
                    .reduce((earlier, later) -> later)
                    .filter(wanted),
            Optional::isPresent)
        .orElseThrow();
  }

  ConditionFactory await() {
    return Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(10))
        .failFast(
            () -> {
              if (loop.isDone()) {
                loop.join();
              }
            });
  }

  @Override
  public void close() {
    closed = true;
    loop.join();
  }
}
