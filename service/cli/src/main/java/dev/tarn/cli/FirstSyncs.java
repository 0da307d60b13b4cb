package dev.tarn.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.HealthState;
import dev.tarn.client.model.Schedule;
import dev.tarn.client.model.SyncStatus;
import dev.tarn.contract.input.Durations;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/**
 * Waits for the syncs that saving a COMMIT schedule causes.
 *
 * @param given has the options that the pairs are to get
 */
record FirstSyncs(Remote remote, ConversionRequest given) {

  /** A schedule and its pairs. */
  record State(Schedule schedule, List<ConvertedTable> pairs) {
    boolean hasFailed() {
      return schedule.getLastError() != null || pairs.stream().anyMatch(FirstSyncs::isFailing);
    }

    /** Whether each of these tables and schemas has a pair that was synced, or may yet be. */
    boolean worksFor(List<LakeName> sources) {
      return sources.stream()
          .allMatch(
              source ->
                  pairs.stream()
                      .anyMatch(
                          pair ->
                              source.covers(pair)
                                  && (pair.getLastSyncedAt() != null || !isFailing(pair))));
    }
  }

  /** Returns once each pair is synced or has failed, or as soon as the schedule has an error. */
  State await(Schedule saved) throws ApiException, InterruptedException {
    ProgressLine progress = new ProgressLine(System.err, Ansi.AUTO.enabled());
    try {
      while (true) {
        Schedule schedule = Watcher.await(remote, saved, progress);
        List<ConvertedTable> pairs = remote.call(service -> service.pairsOf(schedule));
        int done = remote.call(service -> countDone(service, pairs, saved.getUpdatedAt()));
        if (!pairs.isEmpty()) {
          progress.show("SYNCING " + done + "/" + pairs.size(), done, pairs.size());
        }
        if (done == pairs.size() || schedule.getLastError() != null) {
          return new State(schedule, pairs);
        }
        Thread.sleep(Watcher.PAUSE.toMillis());
      }
    } finally {
      progress.end();
    }
  }

  /** What the good syncs since the save had to say, such as that a format was raised. */
  List<String> notes(Schedule saved, List<ConvertedTable> pairs)
      throws ApiException, InterruptedException {
    List<String> notes = new ArrayList<>();
    for (ConvertedTable pair : pairs) {
      if (pair.getLastSyncedAt() == null || pair.getLastSyncedAt().isBefore(saved.getUpdatedAt())) {
        continue;
      }
      remote
          .call(service -> service.conversions().listPastSyncs(pair.getId(), null, null))
          .getItems()
          .stream()
          .filter(sync -> sync.getStatus() != SyncStatus.FAILED && sync.getMessage() != null)
          .filter(sync -> !sync.getStartedAt().isBefore(saved.getUpdatedAt()))
          .map(sync -> LakeName.cowTable(pair) + ": " + FlagWords.in(sync.getMessage()))
          .distinct()
          .forEach(notes::add);
    }
    return notes;
  }

  private int countDone(Service service, List<ConvertedTable> pairs, OffsetDateTime savedAt)
      throws ApiException {
    int done = 0;
    for (ConvertedTable pair : pairs) {
      done += isDone(service, pair, savedAt) ? 1 : 0;
    }
    return done;
  }

  private boolean isDone(Service service, ConvertedTable pair, OffsetDateTime savedAt)
      throws ApiException {
    if (isFailing(pair)) {
      // An earlier failure may be what the command is meant to mend.
      return !requireNonNull(pair.getLastError()).getAt().isBefore(savedAt);
    }
    OffsetDateTime syncedAt = pair.getLastSyncedAt();
    if (syncedAt == null) {
      return false;
    }
    if (syncedAt.isBefore(savedAt)) {
      boolean isBehind = requireNonNullElse(pair.getLagSeconds(), 0.0) > 0;
      Duration pace = Durations.parse(requireNonNullElse(pair.getMinInterval(), "0s"));
      return hasGivenOptions(pair) && !(isBehind && syncedAt.plus(pace).isBefore(savedAt));
    }
    // A sync that was under way had the earlier options. After a later one, nothing more will come.
    return hasGivenOptions(pair)
        || service.conversions().listPastSyncs(pair.getId(), 1, null).getItems().stream()
            .anyMatch(sync -> !sync.getStartedAt().isBefore(savedAt));
  }

  /** The service's own rule for whether a saved schedule owes the pair no sync. */
  private boolean hasGivenOptions(ConvertedTable pair) {
    List<String> key = requireNonNull(given.getSyncs()).get(0).getPrimaryKey();
    return requireNonNull(given.getReset()).isEmpty()
        && fits(given.getMethod(), pair.getMethod())
        && fits(given.getDeletes(), pair.getDeletes())
        && fits(given.getRewriteAbove(), pair.getRewriteAbove())
        && fits(duration(given.getRetain()), duration(pair.getRetain()))
        && fits(given.getRetainCount(), pair.getRetainCount())
        && fits(given.getMergeSmallFiles(), pair.getMergeSmallFiles())
        && fits(key, pair.getPrimaryKey())
        && fits(given.getColumns(), pair.getColumns())
        && fits(given.getExcludeColumns(), pair.getExcludeColumns())
        && fits(given.getBranch(), requireNonNullElse(pair.getBranch(), "main"))
        && fits(given.getTags(), pair.getTags());
  }

  private static <T> boolean fits(@Nullable T named, @Nullable T own) {
    return named == null || named.equals(List.of()) || named.equals(own);
  }

  private static @Nullable Duration duration(@Nullable String text) {
    return text == null ? null : Durations.parse(text.strip());
  }

  private static boolean isFailing(ConvertedTable pair) {
    return pair.getHealth() == HealthState.FAILING;
  }
}
