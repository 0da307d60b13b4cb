package dev.tarn.iceberg.erase.check;

import dev.tarn.contract.erasure.ErasureResult.Blocker;
import dev.tarn.contract.erasure.ErasureResult.BlockerKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What still keeps removed values in one table. */
public final class Verdict {
  private final List<Blocker> blockers = new ArrayList<>();
  private @Nullable Instant sparedUntil;
  private final List<String> warnings = new ArrayList<>();
  private boolean hasWorkLeft;

  public void block(BlockerKind kind, Object name, String reason) {
    blockers.add(new Blocker(kind, name.toString(), reason));
  }

  /** Returns whether there is such a time. */
  public boolean spareUntil(@Nullable Instant time) {
    if (time != null && (sparedUntil == null || time.isAfter(sparedUntil))) {
      sparedUntil = time;
    }
    return time != null;
  }

  /** Something is left that the erasure may remove. */
  public void leaveWork() {
    hasWorkLeft = true;
  }

  public void warn(String sentence) {
    warnings.add(sentence);
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public List<Blocker> blockers() {
    return List.copyOf(blockers);
  }

  public @Nullable Instant sparedUntil() {
    return sparedUntil;
  }

  public boolean hasWorkLeft() {
    return hasWorkLeft;
  }
}
