package dev.tarn.iceberg.rewrite;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.deletes.Ledger.Input;
import dev.tarn.iceberg.deletes.Ledger.Rewrite;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Files that are kept or rewritten together: one source file, or the copies that an earlier run
 * made of some source files.
 *
 * @param selections the files, each with the rows in it that the source has lost
 * @param before those rows as of the last run, or empty if they are not known
 * @param copy null for a source file
 */
record RewriteUnit(
    List<SourceFile> sources,
    List<RowSelection> selections,
    List<RoaringBitmap> before,
    @Nullable Rewrite copy) {

  static RewriteUnit of(SourceFile file) {
    RoaringBitmap removedThen = file.removedEarlier();
    return new RewriteUnit(
        List.of(file),
        List.of(RowSelection.of(file)),
        removedThen == null ? List.of() : List.of(removedThen),
        null);
  }

  /** Returns null unless the copies hold every row that their source files have now. */
  static @Nullable RewriteUnit of(Rewrite earlier, List<ListedFile> copies, Resolution source) {
    RewriteUnit whole = ofWholeCopy(earlier, copies, source);
    return whole != null ? whole : ofAnyCopies(earlier, copies, source);
  }

  /** Most files of a mirror have one copy with all of their rows, so no position needs mapping. */
  private static @Nullable RewriteUnit ofWholeCopy(
      Rewrite earlier, List<ListedFile> copies, Resolution source) {
    Input input = earlier.inputs().get(0);
    SourceFile file = source.files().get(input.location());
    RoaringBitmap removedThen = file == null ? null : file.removedEarlier();
    if (file == null
        || removedThen == null
        || earlier.inputs().size() != 1
        || copies.size() != 1
        || copies.get(0).rows() != file.rows()
        || !requireNonNullElse(input.leftOut(), removedThen).isEmpty()) {
      return null;
    }
    return new RewriteUnit(
        List.of(file),
        List.of(RowSelection.ofTarget(copies.get(0), file.removed())),
        List.of(removedThen),
        input.leftOut() == null && file.hasLostRows()
            ? new Rewrite(
                List.of(new Input(file.location(), new RoaringBitmap())), earlier.outputs())
            : earlier);
  }

  private static @Nullable RewriteUnit ofAnyCopies(
      Rewrite earlier, List<ListedFile> copies, Resolution source) {

    List<SourceFile> sources = new ArrayList<>();
    List<Input> inputs = new ArrayList<>();
    CopyPositions now = new CopyPositions(copies);
    CopyPositions then = new CopyPositions(copies);
    for (Input input : earlier.inputs()) {
      SourceFile file = source.files().get(input.location());
      RoaringBitmap removedThen = file == null ? null : file.removedEarlier();
      if (file == null || removedThen == null) {
        return null;
      }
      RoaringBitmap leftOut = requireNonNullElse(input.leftOut(), removedThen);
      if (RoaringBitmap.andNotCardinality(leftOut, file.removed()) > 0) {
        return null;
      }
      now.add(file.rows(), leftOut, file.removed());
      then.add(file.rows(), leftOut, removedThen);
      sources.add(file);
      boolean lacksAll = leftOut.getLongCardinality() == file.removed().getLongCardinality();
      inputs.add(new Input(file.location(), lacksAll ? null : leftOut));
    }
    if (!now.isWhole()) {
      return null;
    }
    List<RowSelection> selections =
        IntStream.range(0, copies.size())
            .mapToObj(i -> RowSelection.ofTarget(copies.get(i), now.removed().get(i)))
            .toList();
    return new RewriteUnit(
        sources, selections, then.removed(), new Rewrite(inputs, earlier.outputs()));
  }

  long rows() {
    return sum(selection -> selection.file().rows());
  }

  long lost() {
    return sum(selection -> selection.removed().getLongCardinality());
  }

  long bytes() {
    return sum(selection -> selection.file().bytes());
  }

  // Every sync asks this of every file, for which a stream is too slow.
  private long sum(ToLongFunction<RowSelection> figure) {
    long sum = 0;
    for (RowSelection selection : selections) {
      sum += figure.applyAsLong(selection);
    }
    return sum;
  }

  /** Returns what a new copy is made from: the source file, or a merged copy instead of many. */
  List<RowSelection> toRead() {

    return sources.size() > 1 ? selections : List.of(RowSelection.of(sources.get(0)));
  }

  /** Whether the selection with this index has lost no further row since the last run. */
  boolean isUnchanged(int selection) {
    return !before.isEmpty() && before.get(selection).equals(selections.get(selection).removed());
  }
}
