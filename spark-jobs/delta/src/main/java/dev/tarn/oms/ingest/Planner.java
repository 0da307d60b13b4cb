package dev.tarn.oms.ingest;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.oms.results.ItemError;
import dev.tarn.oms.store.Cursor;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.LogFolder;
import dev.tarn.oms.store.RowOrigin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Compares one table's log with its cursor. */
final class Planner {
  private static final Pattern STAGED = Pattern.compile("(0\\d{19})\\.[^.]+\\.json");
  private static final long NEVER = Long.MAX_VALUE;

  private final LogFolder folder;
  private final String table;
  private final String puid;
  private final Cursor cursor;
  private final List<Read> reads = new ArrayList<>();
  private int incarnation;
  private @Nullable String note;

  private Planner(LogFolder folder, String table, Cursor cursor) {
    this.folder = folder;
    this.table = table;
    this.puid = HadoopFiles.uid(table);
    this.cursor = cursor;
    this.incarnation = cursor.incarnation();
  }

  /**
   * Read the cursor before calling this: a cursor that is newer than the listing would look as if
   * the table had been dropped and created again.
   */
  static TablePlan plan(HadoopFiles storage, Path table, Cursor cursor) {
    Path log = new Path(table, HadoopFiles.LOG);
    ItemError failure;
    try {
      return new Planner(new LogFolder(storage, log), table.toString(), cursor)
          .plan(new LogFolder(storage, new Path(log, "_staged_commits")));
    } catch (JsonProcessingException e) {
      Path commit = new Path(log, LogFolder.commit(cursor.version()));
      failure =
          ItemError.of(
              "UNREADABLE_COMMIT", "Cannot read " + commit + ": " + e.getOriginalMessage());
    } catch (IOException | RuntimeException e) {
      failure = ItemError.storage("Cannot read the log of " + table, e);
    }
    return new TablePlan(
        table.toString(), cursor, TablePlan.Log.COMMITS, List.of(), failure, false, null);
  }

  private TablePlan plan(LogFolder staging) throws IOException {
    LogListing log = LogListing.of(folder, cursor.version());
    boolean intact = hasCursorCommit(log);
    if (cursor.version() < 0 ? log.commits().isEmpty() && folder.exists() : !intact) {
      log = LogListing.whole(folder, cursor.version());
    }
    if (log.commits().isEmpty()) {
      return folder.exists()
          ? result(TablePlan.Log.NO_COMMITS, null, lastStaged(staging, 0))
          : result(TablePlan.Log.NONE, null, null);
    }
    ItemError failure = addReads(log, !intact && wasRecreated(log));
    return result(TablePlan.Log.COMMITS, failure, lastStaged(staging, log.commits().lastKey() + 1));
  }

  private TablePlan result(
      TablePlan.Log found, @Nullable ItemError failure, @Nullable Long staged) {
    return new TablePlan(table, cursor, found, reads, failure, false, staged);
  }

  private static @Nullable Long lastStaged(LogFolder staging, long from) throws IOException {
    return staging.from(LogFolder.prefix(from)).stream()
        .map(file -> STAGED.matcher(file.name()))
        .filter(Matcher::matches)
        .map(name -> Long.valueOf(name.group(1)))
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  private @Nullable ItemError addReads(LogListing log, boolean recreated) {
    long last = log.commits().lastKey();
    long next = cursor.version() + 1;
    if (recreated) {
      incarnation++;
      next = 0;
      note(
          "%s was dropped and made again, or its log was rewritten. Its history goes on as incarnation %s."
              .formatted(table, incarnation));
    }
    // With the cursor's commit gone, only a checkpoint shows that it is still the same table.
    long seedAt =
        next > 0 && !log.commits().containsKey(next - 1) && log.checkpoints().containsKey(next)
            ? next
            : NEVER;
    while (next <= last) {
      LogEntry commit = log.commits().get(next);
      if (commit != null && commit.size() == 0) {
        // Delta reads past an empty commit, except the first, which must define the table. A later
        // checkpoint may have what the file once held, so Delta's view is taken up again there.
        LogEntry later = log.seedFrom(next);
        if (later != null) {
          seedAt = Math.min(seedAt, next == 0 ? 0 : later.version());
        } else if (next == 0 || next == last) {
          return ItemError.of(
              "UNREADABLE_COMMIT",
              "Cannot read %s: it is half-written or corrupt (the file is empty)."
                  .formatted(folder.path(LogFolder.commit(next))));
        }
        note(
            folder.path(LogFolder.commit(next))
                + " is empty, and counts as a commit that changes nothing.");
      }
      if (commit != null && next < seedAt) {
        // The cursor must not stop before the checkpoint, or the next plan would pass it by.
        add(commit, RowOrigin.COMMIT, seedAt == NEVER);
        next++;
        continue;
      }
      LogEntry seed = log.seedFrom(next);
      if (seed == null) {
        return ItemError.of(
            "MISSING_COMMIT",
            "Cannot read %s: it is missing, and no later checkpoint stands in for it."
                .formatted(folder.path(LogFolder.commit(next))));
      }
      seed(log, next, seed);
      next = seed.version() + 1;
      seedAt = NEVER;
    }
    return null;
  }

  private boolean hasCursorCommit(LogListing log) throws IOException {
    return log.commits().containsKey(cursor.version())
        && CommitFile.fingerprint(folder.read(LogFolder.commit(cursor.version())))
            == cursor.fingerprint();
  }

  private boolean wasRecreated(LogListing log) throws IOException {
    if (!log.commits().containsKey(cursor.version())) {
      return log.commits().lastKey() < cursor.version();
    }
    byte[] commit = folder.read(LogFolder.commit(cursor.version()));
    if (CommitFile.fingerprint(commit) == cursor.fingerprint()) {
      return false;
    }
    if (commit.length == 0 && cursor.version() < log.commits().lastKey()) {
      return true;
    }
    // A corrupt commit must throw here, and not be taken for a new table.
    try (Actions actions = new CommitFile(commit)) {
      while (actions.next() != null) {
        // Reading is the check.
      }
    }
    return true;
  }

  private void seed(LogListing log, long next, LogEntry seed) {
    Collection<LogEntry> left = log.commits().subMap(next, true, seed.version(), true).values();
    long lost = seed.version() - next + 1 - left.size();
    if (lost > 0) {
      note(
          "%s has a gap: %d of the commits %d to %d were cleaned up before they were ingested. Snapshots start again at the checkpoint of version %d."
              .formatted(table, lost, next, seed.version(), seed.version()));
    }
    add(seed, RowOrigin.CHECKPOINT, false);
    left.forEach(commit -> add(commit, RowOrigin.DETACHED, commit.version() == seed.version()));
  }

  private void note(String sentence) {
    note = note == null ? sentence : note + " " + sentence;
  }

  private void add(LogEntry entry, RowOrigin origin, boolean completesVersion) {
    reads.add(new Read(table, puid, incarnation, entry, origin, completesVersion, note));
    note = null;
  }
}
