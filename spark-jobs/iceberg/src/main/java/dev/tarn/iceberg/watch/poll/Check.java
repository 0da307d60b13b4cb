package dev.tarn.iceberg.watch.poll;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.watch.catalog.CatalogReader;
import org.jspecify.annotations.Nullable;

/**
 * A question that is put to one catalog again and again. Call its methods under the watcher's lock.
 */
public abstract class Check {
  /** The part that runs without the lock. It returns what to do with the answer, under the lock. */
  public interface Request {
    Runnable send(CatalogReader catalog);
  }

  protected final Timing timing;
  private final Poller poller;
  private boolean running;
  private boolean again;
  private boolean stopped;
  private @Nullable Long failingSince;

  protected Check(Poller poller) {
    this.poller = poller;
    this.timing = poller.timing();
  }

  protected abstract Request prepare(long began);

  /** Takes a failure that has lasted, or that will not pass by itself. */
  protected abstract void onProblem(String reason);

  protected abstract Lane lane();

  protected abstract long nextDue(long lastBegan);

  /** Asks at once, or as soon as the request that is under way has ended. */
  public final void askNow(Lane lane) {
    again = running;
    askBy(lane, Timing.now());
  }

  protected final void askBy(Lane lane, long due) {
    if (!running && !stopped) {
      poller.enqueue(this, lane, due);
    }
  }

  public final void stop() {
    stopped = true;
    poller.dequeue(this);
  }

  final Request begin(long now) {
    running = true;
    return prepare(now);
  }

  final void succeed(long began, Runnable withAnswer) {
    failingSince = null;
    if (!stopped) {
      withAnswer.run();
    }
    end(nextDue(began));
  }

  /**
   * Tries again after as long as it has failed, which doubles the wait each time.
   *
   * @param hasLasted whether the whole catalog has failed for too long
   */
  final void fail(long began, TableFailure failure, boolean hasLasted) {
    failingSince = requireNonNullElse(failingSince, began);
    long lasted = Timing.now() - failingSince;
    if (hasLasted || lasted >= timing.patience() || !failure.code().mayPass()) {
      complain(String.valueOf(failure.getMessage()));
    }
    end(Timing.now() + Math.min(timing.idle(), Math.max(timing.busy(), lasted)));
  }

  final void complain(String reason) {
    if (!stopped) {
      onProblem(reason);
    }
  }

  private void end(long due) {
    running = false;
    if (again) {
      askNow(Lane.BUSY);
    } else {
      askBy(lane(), due);
    }
  }
}
