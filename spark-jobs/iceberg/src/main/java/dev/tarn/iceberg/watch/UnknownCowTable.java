package dev.tarn.iceberg.watch;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.watch.catalog.CatalogReader;
import dev.tarn.iceberg.watch.poll.Check;
import dev.tarn.iceberg.watch.poll.Lane;
import dev.tarn.iceberg.watch.poll.Poller;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a table that has the name of a CoW table, for which the service has no pair. Plain
 * spark-submit may have made it, and a schema's entry goes on syncing what was converted before.
 */
final class UnknownCowTable extends Check {
  private final FollowedSchedule schedule;
  private final FollowedPair pair;
  private @Nullable String sourceUuid;

  /** Starts to look. */
  UnknownCowTable(Poller poller, FollowedSchedule schedule, FollowedPair pair) {
    super(poller);
    this.schedule = schedule;
    this.pair = pair;
    schedule.expect(this);
    askNow(Lane.FIRST);
  }

  boolean wasSyncedFrom(Head source) {
    return sourceUuid != null && sourceUuid.equals(source.uuid());
  }

  void end() {
    stop();
    settle();
  }

  @Override
  protected Request prepare(long began) {
    return catalog -> {
      String found = sourceUuidIn(catalog);
      return () -> {
        if (!Objects.equals(found, sourceUuid)) {
          sourceUuid = found;
          pair.lookAgain();
        }
        settle();
      };
    };
  }

  private @Nullable String sourceUuidIn(CatalogReader catalog) {
    try {
      return SourceTables.lastSourceOf(
          requireNonNull(catalog.poll(pair.names().target(), null)).table());
    } catch (TableFailure e) {
      if (!CatalogReader.isAbsence(e)) {
        throw e;
      }
      return null;
    }
  }

  private void settle() {
    schedule.setProblem(this, null);
    schedule.saw(this);
  }

  @Override
  protected void onProblem(String reason) {
    schedule.setProblem(this, pair.cannot(pair.names().target() + " does not load: " + reason));
  }

  @Override
  protected Lane lane() {
    return Lane.IDLE;
  }

  @Override
  protected long nextDue(long lastBegan) {
    return lastBegan + timing.ignored();
  }
}
