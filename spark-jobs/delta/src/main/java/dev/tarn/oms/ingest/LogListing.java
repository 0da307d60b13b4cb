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
import org.apache.commons.lang3.function.FailableSupplier;
import org.jspecify.annotations.Nullable;

/** The commits and complete checkpoints of a log, by version. Every other file is ignored. */
record LogListing(NavigableMap<Long, LogEntry> commits, NavigableMap<Long, LogEntry> checkpoints) {
  private static final Pattern COMMIT = Pattern.compile("(0\\d{19})\\.json");
  private static final Pattern CHECKPOINT =
      Pattern.compile(
          "(0\\d{19})\\.checkpoint\\.(?:\\d{10}\\.(\\d{10})\\.parquet|parquet|[^.]+\\.(?:json|parquet))");
  private static final Pattern LAST_CHECKPOINT = Pattern.compile("\"version\"\\s*:\\s*(\\d{1,18})");

  /** Above this many new commits, listing the folder costs less than one request per commit. */
  private static final int MAX_PROBES = 100;

  /** The log from a version on. */
  static LogListing of(LogFolder folder, long from) throws IOException {
    return settled(() -> filesFrom(folder, from));
  }

  /**
   * The whole log, listed the plain way and checked against a commit that is found by name. Only
   * this shows that a log is empty or has lost a commit.
   *
   * @param known a version that the log has had, or -1
   */
  static LogListing whole(LogFolder folder, long known) throws IOException {
    long witness = -1;
    for (long version : new long[] {known, 0, lastCheckpoint(folder)}) {
      if (witness < 0 && hasCommit(folder, version)) {
        witness = version;
      }
    }
    LogListing log = settled(folder::all);
    // It is looked up again, since the log may have been cleaned up meanwhile.
    if (!log.commits.containsKey(witness) && hasCommit(folder, witness)) {
      throw new IOException(
          "the storage's listing lacks " + LogFolder.commit(witness) + ", which exists");
    }
    return log;
  }

  private static boolean hasCommit(LogFolder folder, long version) throws IOException {
    return version >= 0 && folder.find(LogFolder.commit(version)) != null;
  }

  private static LogListing settled(FailableSupplier<List<LogFolder.Entry>, IOException> files)
      throws IOException {
    LogListing first = parse(files.get());
    if (first.commits.isEmpty()
        || first.commits.lastKey() - first.commits.firstKey() < first.commits.size()) {
      return first;
    }
    // A listing made during a write can miss a commit and show the next one. A second listing is
    // complete up to the end of the first.
    LogListing second = parse(files.get());
    second.commits.tailMap(first.commits.lastKey(), false).clear();
    return second;
  }

  private static List<LogFolder.Entry> filesFrom(LogFolder folder, long from) throws IOException {
    String first = LogFolder.prefix(Math.max(0, from));
    List<LogFolder.Entry> files = folder.tail(first);
    if (files == null && from > 0) {
      files = probe(folder, from);
    }
    return files != null
        ? files
        : folder.all().stream().filter(file -> file.name().compareTo(first) >= 0).toList();
  }

  private static LogListing parse(List<LogFolder.Entry> files) {
    LogListing log = new LogListing(new TreeMap<>(), new TreeMap<>());
    Map<List<Long>, List<LogFolder.Entry>> parts = new HashMap<>();
    for (LogFolder.Entry file : files) {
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
   * Looks up one commit file after the other, for storage that can only list a whole folder.
   *
   * @return null if the folder must be listed: there are many commits, one is empty, or one is
   *     missing and later files exist
   */
  private static @Nullable List<LogFolder.Entry> probe(LogFolder folder, long from)
      throws IOException {
    List<LogFolder.Entry> commits = new ArrayList<>();
    long next = from;
    for (LogFolder.Entry commit; (commit = folder.find(LogFolder.commit(next))) != null; next++) {
      commits.add(commit);
      if (commits.size() > MAX_PROBES || commit.size() == 0) {
        return null;
      }
    }
    return commits.isEmpty() || hasCommit(folder, next + 1) || lastCheckpoint(folder) >= next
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

  /** The oldest checkpoint, from that version on, whose own commit or next commit still exists. */
  @Nullable LogEntry seedFrom(long version) {
    return checkpoints.tailMap(version, true).values().stream()
        .filter(
            seed -> commits.containsKey(seed.version()) || commits.containsKey(seed.version() + 1))
        .findFirst()
        .orElse(null);
  }
}
