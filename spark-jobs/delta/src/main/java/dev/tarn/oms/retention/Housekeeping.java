package dev.tarn.oms.retention;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.results.Results;
import dev.tarn.oms.results.ServiceFeed;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.Position;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import dev.tarn.oms.store.Vacuum;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Expires history, forgets a table's, and vacuums. Each runs after process has caught up. */
public final class Housekeeping {
  /**
   * Marks of {@code processedhistory}: when the last run began, and the retention that it applied,
   * in milliseconds.
   */
  private static final String RAN_AT = "tarn.upkeep-at";

  private static final String RETENTION = "tarn.upkeep-retention";

  private static final Duration LONGEST_PAUSE = Duration.ofDays(1);

  private final Store store;
  private final @Nullable Duration retention;
  private final AllowedRoots roots;
  private final Results results;
  private final ServiceFeed feed;

  /** The service's watermark when the job began. The service knows every cut made before that. */
  private final long serviceWatermark;

  private boolean hasSentCuts;

  private boolean hasRun;

  public Housekeeping(
      Store store,
      @Nullable Duration retention,
      AllowedRoots roots,
      Results results,
      ServiceFeed feed) {
    this.store = store;
    this.retention = retention;
    this.roots = roots;
    this.results = results;
    this.feed = feed;
    this.serviceWatermark = feed.watermark();
  }

  /**
   * Runs if it is time, or if the retention has changed. Once per job, it also runs if the oldest
   * commit that was just processed has already expired.
   */
  public void runIfDue(Instant oldest) throws IOException {
    Instant now = Instant.now();
    TableState history = store.table(OmsTable.PROCESSED_HISTORY).now();
    long millis = retention == null ? 0 : retention.toMillis();
    Duration pause =
        retention == null ? LONGEST_PAUSE : ObjectUtils.min(LONGEST_PAUSE, retention.dividedBy(4));
    boolean due =
        now.toEpochMilli() - history.mark(RAN_AT, history.createdAt().toEpochMilli())
                > pause.toMillis()
            || history.mark(RETENTION, 0) != millis
            || (!hasRun && oldest.isBefore(horizon(now)));
    if (due) {
      run(now, null);
      hasRun = true;
      Change.retrying(() -> recordRun(now, millis));
    } else if (!hasSentCuts && serviceWatermark <= cuts().movedAt()) {
      // The service may have missed them, or was restored from a back-up.
      sendCuts();
    }
  }

  private void recordRun(Instant began, long retentionMillis) {
    TableState history = store.table(OmsTable.PROCESSED_HISTORY).now();
    Change change = history.change().mark(RAN_AT, began.toEpochMilli());
    change.mark(RETENTION, retentionMillis).commit(history.watermark() + 1);
  }

  /** Removes all history of one table. */
  public void forget(String puid) throws IOException {
    run(Instant.now(), puid);
  }

  private void run(Instant now, @Nullable String forgotten) throws IOException {
    if (retention != null || forgotten != null || cuts().movedAt() >= 0) {
      List<History> tables = History.all(store, horizon(now));
      // Checked outside the retried commit: ingest may commit more often than all tables can be
      // checked.
      Set<History> gone =
          tables.stream()
              .filter(table -> losesAll(table, forgotten) && isGone(table.path()))
              .collect(Collectors.toSet());
      Change.retrying(() -> cut(tables, forgotten, gone));
      Map<String, Position> cuts = sendCuts();
      if (!cuts.isEmpty()) {
        new Trim(store, tables, cuts).run();
      }
      if (forgotten != null) {
        report(forgotten, tables);
      }
    }
    for (OmsTable table : OmsTable.values()) {
      if (store.table(table).exists()) {
        new Vacuum(store, table).run(horizon(now));
      }
    }
  }

  private boolean losesAll(History table, @Nullable String forgotten) {
    return table.puid().equals(forgotten) || (retention != null && table.firstKept() == null);
  }

  private void cut(List<History> tables, @Nullable String forgotten, Set<History> gone) {
    HistoryCuts cuts = cuts();
    Map<String, Position> wanted = new HashMap<>();
    for (History table : tables) {
      if (losesAll(table, forgotten)) {
        wanted.put(
            table.puid(),
            table.end(cuts.endsAt(table.puid(), table.last()) && gone.contains(table)));
      } else if (retention != null && table.firstKept() != null) {
        wanted.put(table.puid(), table.firstKept());
      }
    }
    cuts.move(wanted);
  }

  private boolean isGone(String path) {
    try {
      return roots.allows(path) && !store.storage().exists(new Path(path, HadoopFiles.LOG));
    } catch (IOException e) {
      results.warn("Cannot tell whether " + path + " is still there: " + e);
      return false;
    }
  }

  private void report(String forgotten, List<History> tables) {
    tables.stream()
        .filter(table -> table.puid().equals(forgotten))
        .findFirst()
        .ifPresentOrElse(
            table -> results.forgotten(table.path()),
            () -> {
              results.warn("The lake holds no history of the table " + forgotten + ".");
              feed.expired(forgotten, cuts().all().getOrDefault(forgotten, Position.START));
            });
  }

  private Map<String, Position> sendCuts() {
    Map<String, Position> cuts = cuts().all();
    cuts.forEach(feed::expired);
    hasSentCuts = true;
    return cuts;
  }

  private HistoryCuts cuts() {
    return new HistoryCuts(store.table(OmsTable.RAW_ACTIONS).now());
  }

  private Instant horizon(Instant now) {
    return retention == null ? Instant.EPOCH : ObjectUtils.max(Instant.EPOCH, now.minus(retention));
  }
}
