package dev.tarn.oms.results;

import dev.tarn.contract.oms.OmsCommit;
import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.driver.Reporter;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the service's read routes up to date. It says nothing for a store that is not registered.
 */
public final class ServiceFeed {
  private final Reporter reporter;
  private final OmsSpec.@Nullable Registration registration;
  private final String lakeId;
  private long reportedThrough;

  public ServiceFeed(
      Reporter reporter, OmsSpec.@Nullable Registration registration, String lakeId) {
    this.reporter = reporter;
    this.registration = registration;
    this.lakeId = lakeId;
    if (registration != null && lakeId.equals(registration.lakeId())) {
      reportedThrough = registration.reportedThrough();
    } else {
      send(null);
    }
  }

  /** Sends the commits after the service's watermark, which {@code commitsAfter} is given. */
  public void catchUp(long through, Function<Long, Iterator<OmsCommit>> commitsAfter) {
    if (registration != null && through > reportedThrough) {
      commitsAfter.apply(reportedThrough).forEachRemaining(commit -> send(commit));
      send(new OmsUpdate.CaughtUp(reportedThrough, through));
      reportedThrough = through;
    }
  }

  void table(OmsUpdate.Seen table) {
    send(table);
  }

  private void send(@Nullable Record part) {
    if (registration != null) {
      reporter.feed(OmsUpdate.of(registration.key(), lakeId, part));
    }
  }
}
