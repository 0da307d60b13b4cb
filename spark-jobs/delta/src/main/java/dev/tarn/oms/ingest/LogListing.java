package dev.tarn.oms.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.oms.store.LogFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The commits and complete checkpoints of a log, by version. Every other file is ignored. */
record LogListing(NavigableMap<Long, LogEntry> commits, NavigableMap<Long, LogEntry> checkpoints) {
  private static final Pattern COMMIT = Pattern.compile("(0\\d{19})\\.json");
  private static final Pattern CHECKPOINT =
      Pattern.compile(
          "(0\\d{19})\\.checkpoint\\.(?:\\d{10}\\.(\\d{10})\\.parquet|parquet|[^.]+\\.(?:json|parquet))");
  private static final Pattern LAST_CHECKPOINT = Pattern.compile("\"version\"\\s*:\\s*(\\d{1,18})");

  /** Past this many new commits, a listing's pages cost less than asking for each. */
  private static final int MAX_PROBES = 100;

  /** The log from a version on. */
  static LogListing of(LogFolder folder, long from) throws IOException {
    LogListing first = list(folder, from);
    if (first.commits.isEmpty()
        || first.commits.lastKey() - first.commits.firstKey() < first.commits.size()) {
      return first;
    }
    // A listing beside a writer can miss a commit and show the next. A second one has all up to
    // there.
    LogListing second = list(folder, from);
    second.commits.tailMap(first.commits.lastKey(), false).clear();
    return second;
  }

  private static LogListing list(LogFolder folder, long from) throws IOException {
    String first = LogFolder.prefix(Math.max(0, from));
    List<LogFolder.Entry> files = folder.tail(first);
    if (files == null && from > 0) {
      files = probe(folder, from);
    }
    LogListing log = new LogListing(new TreeMap<>(), new TreeMap<>());
    Map<List<Long>, List<LogFolder.Entry>> parts = new HashMap<>();
    for (LogFolder.Entry file : files == null ? folder.from(first) : files) {
      Matcher commit = COMMIT.matcher(file.name());
      Matcher checkpoint = CHECKPOINT.matcher(file.name());
      if (commit.matches()) {
        long version = Long.parseLong(commit.group(1));
        log.commits.put(
            version, new LogEntry(version, List.of(file.name()), file.size(), file.modified()));
      } else if (checkpoint.matches() && file.size() > 0) {
        long version = Long.parseLong(checkpoint.group(1));
        long count = checkpoint.group(2) == null ? 1 : Long.parseLong(checkpoint.group(2));
        List<LogFolder.Entry> found =
            parts.computeIfAbsent(List.of(version, count), key -> new ArrayList<>());
        found.add(file);
        if (found.size() == count) {
          log.checkpoints.putIfAbsent(version, checkpoint(version, found));
        }
      }
    }
    return log;
  }

  /**
   * Asks for one commit after the other, on storage that can only list a whole folder.
   *
   * @return null if only a listing will do: there are many, or something lies behind a missing one
   */
  private static @Nullable List<LogFolder.Entry> probe(LogFolder folder, long from)
      throws IOException {
    List<LogFolder.Entry> commits = new ArrayList<>();
    long next = from;
    for (LogFolder.Entry commit; (commit = folder.find(LogFolder.commit(next))) != null; next++) {
      commits.add(commit);
      if (commits.size() > MAX_PROBES) {
        return null;
      }
    }
    return commits.isEmpty()
            || folder.find(LogFolder.commit(next + 1)) != null
            || lastCheckpoint(folder) >= next
        ? null
        : commits;
  }

  private static long lastCheckpoint(LogFolder folder) throws IOException {
    try {
      Matcher version = LAST_CHECKPOINT.matcher(new String(folder.read("_last_checkpoint"), UTF_8));
      return version.find() ? Long.parseLong(version.group(1)) : -1;
    } catch (FileNotFoundException e) {
      return -1;
    }
  }

  private static LogEntry checkpoint(long version, List<LogFolder.Entry> files) {
    return new LogEntry(
        version,
        files.stream().map(LogFolder.Entry::name).sorted().toList(),
        files.stream().mapToLong(LogFolder.Entry::size).sum(),
        files.get(0).modified());
  }

  /** The oldest checkpoint from a version on that a commit can be read at or after. */
  @Nullable LogEntry seedFrom(long version) {
    return checkpoints.tailMap(version, true).values().stream()
        .filter(
            seed -> commits.containsKey(seed.version()) || commits.containsKey(seed.version() + 1))
        .findFirst()
        .orElse(null);
  }
}
