package dev.tarn.iceberg.convert.register;

import dev.tarn.iceberg.convert.cow.HeldPins;
import dev.tarn.iceberg.convert.publish.SnapshotContent;
import dev.tarn.iceberg.convert.sync.Pinning;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Listed;
import java.util.List;
import java.util.Set;

/** Sets the tags of one REGISTER run on the source. */
record TagPinning(SyncRun run, Pins pins, Pins.Run tags, boolean compactsSource)
    implements Pinning {
  @Override
  public void pinSource() {
    Long head = run.source().headId();
    if (!run.base().exists()) {
      // If this run dies, the note tells a later sync that the pin's table was never created.
      run.writer().writeRunNote();
    }
    try {
      if (head != null) {
        pins.pin(tags.onSource(), head);
      }
    } catch (RuntimeException e) {
      TableFailure failure = TableFailure.of(e);
      ErrorCode code = failure.code();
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
            : checked.with(HeldPins.of(tags.onSource()));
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

  @Override
  public void release() {
    SourceTags.release(
        run.catalog(),
        run.catalog().reload(run.source()),
        List.of(tags.onSource(), tags.onRewrite()));
  }

  private boolean pinsSnapshotRead(SnapshotContent content) {
    return content.pins().tags().contains(tags.onSource());
  }
}
