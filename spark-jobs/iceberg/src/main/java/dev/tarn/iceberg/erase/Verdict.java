package dev.tarn.iceberg.erase;

import dev.tarn.contract.erasure.ErasureResult.Blocker;
import dev.tarn.contract.erasure.ErasureResult.BlockerKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What still keeps removed values in one table. */
final class Verdict {
  private final List<Blocker> blockers = new ArrayList<>();
  private @Nullable Instant sparedUntil;
  private boolean hasWorkLeft;

  void block(BlockerKind kind, Object name, String reason) {
    blockers.add(new Blocker(kind, name.toString(), reason));
  }

  /** Returns whether there is such a time. */
  boolean spareUntil(@Nullable Instant time) {
    if (time != null && (sparedUntil == null || time.isAfter(sparedUntil))) {
      sparedUntil = time;
    }
    return time != null;
  }

  /** Something is left that the erasure may remove. */
  void leaveWork() {
    hasWorkLeft = true;
  }

  List<Blocker> blockers() {
    return List.copyOf(blockers);
  }

  @Nullable Instant sparedUntil() {
    return sparedUntil;
  }

  boolean hasWorkLeft() {
    return hasWorkLeft;
  }
}
