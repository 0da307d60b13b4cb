package dev.tarn.iceberg.convert.register;

import dev.tarn.iceberg.convert.cow.HeldPins;
import dev.tarn.iceberg.convert.publish.SnapshotContent;
import dev.tarn.iceberg.convert.sync.Pinning;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Listed;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Snapshot;

/** Sets the tags of one REGISTER run on the source. */
final class TagPinning implements Pinning {
  private final SyncRun run;
  private final Pins pins;
  private final Pins.Run tags;
  private final boolean compactsSource;

  /** The tag on the snapshot that is read: this run's, or the one that it took over. */
  private String onSource;

  TagPinning(SyncRun run, Pins pins, Pins.Run tags, boolean compactsSource) {
    this.run = run;
    this.pins = pins;
    this.tags = tags;
    this.compactsSource = compactsSource;
    this.onSource = tags.onSource();
  }

  @Override
  public boolean compactsSource() {
    return compactsSource;
  }

  @Override
  public void pinSource() {
    Snapshot head = run.source().head();
    if (!run.base().exists()) {
      // If this run dies, the note tells a later sync that the pin's table was never created.
      run.writer().writeRunNote();
    }
    try {
      if (head != null) {
        pin(head);
      }
    } catch (RuntimeException e) {
      TableFailure failure = TableFailure.of(e);
      ErrorCode code = failure.code();
      // A REST server dates the change itself.
      String clock = SourceChanges.clockObstacle(run.source().metadata());
      if (code == ErrorCode.UNSUPPORTED_CATALOG && clock != null) {
        throw ErrorCode.UNSUPPORTED_TABLE.because(clock + " " + SharedFiles.USE_MIRROR, e);
      }
      if (code == ErrorCode.UNSUPPORTED_CATALOG || code == ErrorCode.ACCESS_DENIED) {
        throw code.because(
            "REGISTER must tag it. %s The answer was: %s"
                .formatted(SharedFiles.USE_MIRROR, failure.getMessage()),
            e);
      }
      throw e;
    }
  }

  @Override
  public SnapshotContent pinContent(
      SnapshotContent checked, Resolution source, WrittenFiles written) {
    if (run.source().head() == null) {
      return checked;
    }
    SnapshotContent content =
        compactsSource && !written.outputs().isEmpty()
            ? new Compaction(run, tags, source).commit(checked, written.outputs())
            : checked.with(HeldPins.of(onSource));
    if (run.base().named().dropsHistory()
        && pinsSnapshotRead(content)
        && source.files().values().stream().anyMatch(SourceFile::hasLostRows)) {
      throw ErrorCode.CONFLICT.because(
          "a writer got ahead of compactSource, so the pin would keep deleted rows despite retain 0s. Run tarn erase to remove them.");
    }
    Set<String> held =
        pinsSnapshotRead(content)
            ? source.files().keySet()
            : Set.copyOf(Listed.locationsOf(content.files()));
    return PinCoverage.withParentCoverage(content, run, source.earlier(), held);
  }

  /** A tag that was taken over stays where it is, since another run may rely on it there. */
  @Override
  public void release() {
    SourceTags.release(
        run.catalog(),
        run.catalog().reload(run.source()),
        List.of(tags.onSource(), tags.onRewrite()));
  }

  private void pin(Snapshot head) {
    // A compaction removes the tag on the snapshot that was read.
    CurrentPin current = compactsSource ? null : CurrentPin.of(run.base(), pins);
    if (current != null && current.moveTo(head, run.catalog())) {
      onSource = current.tag();
    } else {
      pins.pin(onSource, head.snapshotId());
    }
  }

  private boolean pinsSnapshotRead(SnapshotContent content) {
    return content.pins().tags().contains(onSource);
  }
}
