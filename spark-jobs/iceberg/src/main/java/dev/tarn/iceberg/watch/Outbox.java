package dev.tarn.iceberg.watch;

import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.contract.watch.Write;
import dev.tarn.iceberg.watch.poll.Timing;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** What waits for the next report: the newest of each follower. */
final class Outbox {
  /** Keeps a report under the 1 MB that nginx lets through by default. */
  private static final int PER_REPORT = WatchReport.MAX_SIGHTINGS / 2;

  private record Item(FollowedPair pair, Sighting sighting, long began) {}

  private final Condition hurried;
  private final Map<FollowedPair, Item> waiting = new LinkedHashMap<>();
  private final Map<KeptTable, Write> writes = new LinkedHashMap<>();
  private List<Item> sent = List.of();
  private boolean urgent = true;

  Outbox(Condition hurried) {
    this.hurried = hurried;
  }

  void add(FollowedPair pair, Sighting sighting, long began, boolean isNews) {
    waiting.put(pair, new Item(pair, sighting, began));
    if (isNews) {
      hurry();
    }
  }

  void add(KeptTable table, Write write) {
    writes.put(table, write);
    hurry();
  }

  void remove(Follower follower) {
    waiting.remove(follower);
    writes.remove(follower);
  }

  /** Ends the wait for the next report. */
  void hurry() {
    urgent = true;
    hurried.signal();
  }

  void awaitNews(long millis) throws InterruptedException {
    long left = TimeUnit.MILLISECONDS.toNanos(millis);
    while (!urgent && left > 0) {
      left = hurried.awaitNanos(left);
    }
  }

  /** Call it after {@link #take}. */
  List<Write> takeWrites() {
    List<KeptTable> tables = writes.keySet().stream().limit(PER_REPORT).toList();
    List<Write> taken = tables.stream().map(writes::remove).toList();
    urgent |= !writes.isEmpty();
    return taken;
  }

  List<Sighting> take() {
    sent = waiting.values().stream().limit(PER_REPORT).toList();
    sent.forEach(item -> waiting.remove(item.pair()));
    urgent = !waiting.isEmpty();
    long now = Timing.now();
    return sent.stream()
        .map(item -> item.sighting().olderBy(Duration.ofMillis(now - item.began())))
        .toList();
  }

  /** Hands each answer to the pair whose sighting was last taken at that place. */
  void deliver(List<PairState> answers) {
    for (int i = 0; i < sent.size(); i++) {
      sent.get(i).pair().answered(sent.get(i).sighting(), answers.get(i));
    }
    sent = List.of();
  }
}
