package dev.tarn.iceberg.watch;

import dev.tarn.contract.watch.WatchList;
import dev.tarn.contract.watch.WatchList.Followed;
import dev.tarn.contract.watch.WatchReply;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.driver.Watcher;
import dev.tarn.iceberg.watch.poll.Poller;
import dev.tarn.iceberg.watch.poll.Timing;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the schedules that the service lists, and gathers what their polls find into reports. */
public final class IcebergWatcher implements Watcher {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergWatcher.class);

  private final Lock lock = new ReentrantLock();
  private final Outbox outbox = new Outbox(lock.newCondition());
  private final Timing timing;
  private final Sources sources;
  private final Map<UUID, FollowedSchedule> schedules = new LinkedHashMap<>();
  private @Nullable String listVersion;
  private volatile @Nullable Throwable crash;

  public IcebergWatcher(SparkSession spark) {
    this(spark, Timing.DEFAULT);
  }

  IcebergWatcher(SparkSession spark, Timing timing) {
    this.timing = timing;
    this.sources =
        new Sources(spark, catalog -> new Poller(catalog, lock, timing, thrown -> crash = thrown));
  }

  @Override
  public WatchReport awaitReport() throws InterruptedException {
    lock.lock();
    try {
      outbox.awaitNews(timing.report());
      if (crash != null) {
        throw new IllegalStateException("Cannot go on polling: " + crash, crash);
      }
      sources.complainOfHanging();
      return new WatchReport(
          listVersion,
          outbox.take(),
          outbox.takeWrites(),
          schedules.values().stream().map(FollowedSchedule::report).toList());
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void accept(WatchReply reply) {
    lock.lock();
    try {
      outbox.deliver(reply.pairs());
      if (reply.list() != null) {
        follow(reply.list());
      }
    } finally {
      lock.unlock();
    }
  }

  private void follow(WatchList list) {
    Map<UUID, FollowedSchedule> old = new HashMap<>(schedules);
    schedules.clear();
    for (Followed wanted : list.schedules()) {
      FollowedSchedule same = old.get(wanted.id());
      if (same != null && same.isDefinedBy(wanted)) {
        schedules.put(wanted.id(), same);
        old.remove(wanted.id());
      } else {
        schedules.put(wanted.id(), new FollowedSchedule(wanted, sources, outbox));
      }
    }
    // They stop last, so that a source that stays keeps its pace.
    old.values().forEach(FollowedSchedule::stop);
    listVersion = list.version();
    LOG.info("Schedules to follow: {}", schedules.size());
  }

  @Override
  public void close() {
    sources.close();
  }
}
