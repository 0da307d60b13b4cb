package dev.tarn.iceberg.watch;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Write;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One table of a schedule of upkeep. It tells the service when a writer has committed. */
final class KeptTable implements Follower {
  private final FollowedSchedule schedule;
  private final TableName name;
  private final boolean isNamed;
  private @Nullable Head head;
  private boolean stopped;

  KeptTable(FollowedSchedule schedule, TableName name, boolean isNamed) {
    this.schedule = schedule;
    this.name = name;
    this.isNamed = isNamed;
  }

  boolean isNamed() {
    return isNamed;
  }

  void stop() {
    stopped = true;
  }

  @Override
  public TableName table() {
    return name;
  }

  @Override
  public Refs refs() {
    return Refs.MAIN;
  }

  @Override
  public Poll begin(long began) {
    return (found, table) -> sighted(found);
  }

  private void sighted(Head found) {
    if (stopped) {
      return;
    }
    Head last = head;
    head = found;
    if (found.version() == null && isNamed) {
      failed(requireNonNull(found.absence()));
      return;
    }
    boolean isNews =
        last == null
            || last.version() == null
            || !Objects.equals(last.lastWrite(), found.lastWrite());
    if (isNews && !ignores(found)) {
      schedule.outbox().add(this, new Write(schedule.id(), name, found.lastWrite()));
    }
    schedule.setProblem(this, null);
    schedule.saw(this);
  }

  @Override
  public void failed(String reason) {
    if (head == null || !ignores(head)) {
      schedule.setProblem(this, FollowedSchedule.cannotFollow(name.toString(), reason));
    }
  }

  @Override
  public boolean ignores(Head found) {
    return !isNamed && (found.version() == null || found.madeByTarn());
  }

  @Override
  public boolean needsMetadata(Head found) {
    return false;
  }

  @Override
  public boolean needsMergeOnRead() {
    return false;
  }

  @Override
  public @Nullable Duration freshness() {
    return null;
  }
}
