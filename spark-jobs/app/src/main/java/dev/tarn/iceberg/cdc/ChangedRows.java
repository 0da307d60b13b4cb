package dev.tarn.iceberg.cdc;

import dev.tarn.iceberg.resolve.Resolution;
import dev.tarn.iceberg.resolve.SourceFile;
import dev.tarn.iceberg.write.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The source rows that are live in one of two snapshots and not in the other. Iceberg's changelog
 * scan would give the same, but refuses tables that have delete files.
 */
record ChangedRows(List<Piece> gone, List<Piece> added) {
  static ChangedRows between(
      Resolution source, Map<String, SourceFile> before, Map<String, SourceFile> after) {
    List<SourceFile> old = differing(source, before, after);
    List<SourceFile> now = differing(source, after, before);
    Function<SourceFile, RoaringBitmap> removed =
        source.removedFrom(Stream.concat(old.stream(), now.stream()).toList());
    return new ChangedRows(onlyIn(old, after, removed), onlyIn(now, before, removed));
  }

  List<Piece> all() {
    return Stream.concat(gone.stream(), added.stream()).toList();
  }

  private static List<SourceFile> differing(
      Resolution source, Map<String, SourceFile> own, Map<String, SourceFile> other) {
    return own.values().stream()
        .filter(
            file -> {
              SourceFile twin = twinOf(file, other);
              return twin == null || !source.liveRows(twin).equals(source.liveRows(file));
            })
        .toList();
  }

  private static List<Piece> onlyIn(
      List<SourceFile> files,
      Map<String, SourceFile> other,
      Function<SourceFile, RoaringBitmap> removed) {
    List<Piece> pieces = new ArrayList<>();
    for (SourceFile file : files) {
      SourceFile twin = twinOf(file, other);
      pieces.add(
          twin == null
              ? new Piece(file.file(), removed.apply(file), false)
              : Piece.only(
                  file.file(),
                  RoaringBitmap.andNot(removed.apply(twin), removed.apply(file)),
                  false));
    }
    pieces.removeIf(piece -> piece.rows() == 0);
    return pieces;
  }

  /** A file that was added again under other partition values has other rows. */
  private static @Nullable SourceFile twinOf(SourceFile file, Map<String, SourceFile> other) {
    SourceFile twin = other.get(file.location());
    return twin != null && twin.file().partition().equals(file.file().partition()) ? twin : null;
  }
}
