package dev.tarn.iceberg.deletes.index;

import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.TableView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What one run knows of an index's folder: its files, and the segments that it may use. */
final class Segments {
  private final IndexFolder folder;
  private final Set<String> names;
  private final List<Segment> usable = new ArrayList<>();
  private final List<Segment> unsaved = new ArrayList<>();
  private final Set<String> unfit = new HashSet<>();

  /** Lists the folder. */
  Segments(IndexFolder folder, TableView source, IndexRules rules) {
    this.folder = folder;
    this.names = new HashSet<>(folder.names());
    if (rules.startsAnew()) {
      unfit.addAll(names);
    } else {
      for (Segment segment : folder.segmentsAmong(names)) {
        usable.add(segment);
        if (!Collections.disjoint(segment.key(), rules.hidden()) || !fits(segment, source)) {
          reject(segment);
        }
      }
    }
  }

  boolean hasFiles() {
    return !names.isEmpty();
  }

  List<Segment> usable() {
    return List.copyOf(usable);
  }

  void add(Segment segment) {
    unsaved.add(segment);
    usable.add(segment);
    segment.fileNames().forEach(names::add);
  }

  /** Until then a new segment's parts are stray files to every other run. */
  void save() {
    unsaved.stream().filter(usable::contains).forEach(folder::write);
    unsaved.clear();
  }

  /** Keeps the segment's files until {@link #deleteUnused}, since this run may yet fail. */
  void supersede(Segment segment) {
    usable.removeIf(other -> other.name().equals(segment.name()));
  }

  void reject(Segment segment) {
    supersede(segment);
    segment.fileNames().forEach(unfit::add);
  }

  void deleteUnfit() {
    delete(unfit);
  }

  void deleteUnused(Predicate<String> isLive) {
    Set<String> unused = new HashSet<>(names);
    Coverage.of(usable, isLive).forEach(kept -> kept.segment().fileNames().forEach(unused::remove));
    delete(unused);
  }

  /** Lists the folder again, since a build that failed did not say what it wrote. */
  void deleteWritten(String prefix, boolean evenIfUsable) {
    Set<String> written = new HashSet<>(folder.names());
    written.removeIf(name -> !name.startsWith(prefix));
    if (evenIfUsable) {
      unsaved.clear();
    } else {
      usable.forEach(segment -> segment.fileNames().forEach(written::remove));
    }
    delete(written);
  }

  private void delete(Collection<String> some) {
    folder.delete(some);
    unfit.removeAll(Set.copyOf(some));
  }

  private static boolean fits(Segment segment, TableView source) {
    try {
      return segment
          .reading()
          .equals(Segment.readingOf(source, KeyColumns.of(source, segment.key())));
    } catch (TableFailure columnsAreGone) {
      return false;
    }
  }
}
