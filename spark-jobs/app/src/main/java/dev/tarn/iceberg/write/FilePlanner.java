package dev.tarn.iceberg.write;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.Storage;
import dev.tarn.iceberg.resolve.Ledger.Rewrite;
import dev.tarn.iceberg.resolve.Resolution;
import dev.tarn.iceberg.resolve.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.util.BinPacking;
import org.roaringbitmap.RoaringBitmap;

/**
 * Plans file by file: each data file of the source has a copy that is still right, is rewritten, or
 * is clean. The method says what becomes of the clean ones.
 */
public final class FilePlanner {
  /** Iceberg's compaction draws the line at the same share of the target size. */
  private static final double SMALL_FILE_RATIO = 0.75;

  private final CowTable cow;
  private final Resolution source;
  private final Map<String, SourceFile> left;
  private final List<Rewrite> reused = new ArrayList<>();
  private final List<ListedFile> kept = new ArrayList<>();

  public FilePlanner(CowTable cow, Resolution source) {
    this.cow = cow;
    this.source = source;
    this.left = new LinkedHashMap<>(source.files());
  }

  /**
   * Keeps the last sync's copies of the files that have not changed.
   *
   * @param mayBeGone whether anything may have deleted them since
   */
  public FilePlanner reusingCopies(boolean mayBeGone) {
    List<Rewrite> unchanged =
        source.earlier().rewrites().stream()
            .filter(rewrite -> rewrite.inputs().stream().allMatch(source::isUnchanged))
            .toList();
    if (unchanged.isEmpty()) {
      return this;
    }
    Map<String, ListedFile> copies = new HashMap<>();
    cow.draft().dataFiles(cow.lastPublished()).forEach(file -> copies.put(file.location(), file));
    copies.keySet().removeAll(source.files().keySet());
    if (mayBeGone) {
      copies.keySet().removeAll(Storage.missing(copies.keySet(), cow.io()));
    }
    for (Rewrite rewrite : unchanged) {
      if (copies.keySet().containsAll(rewrite.outputs())) {
        reused.add(rewrite);
        rewrite.outputs().forEach(output -> kept.add(requireNonNull(copies.get(output))));
        rewrite.inputs().forEach(left::remove);
      }
    }
    return this;
  }

  /** The CoW table lists the clean files where they are. */
  public Plan sharingCleanFiles(boolean mergeSmallFiles) {
    List<List<SourceFile>> rewritten = takeFilesToRewrite(mergeSmallFiles);
    left.values().forEach(file -> kept.add(file.file()));
    return plan(rewritten, List.of());
  }

  /** The CoW table lists a copy of each clean file. */
  public Plan copyingCleanFiles(boolean mergeSmallFiles) {
    List<List<SourceFile>> rewritten = takeFilesToRewrite(mergeSmallFiles);
    return plan(rewritten, List.copyOf(left.values()));
  }

  private List<List<SourceFile>> takeFilesToRewrite(boolean mergeSmallFiles) {
    List<List<SourceFile>> groups =
        new ArrayList<>(mergeSmallFiles ? binsOfSmallFiles() : List.of());
    groups.forEach(bin -> bin.forEach(file -> left.remove(file.location())));
    left.values().stream().filter(source::hasLostRows).forEach(file -> groups.add(List.of(file)));
    left.values().removeIf(source::hasLostRows);
    return groups;
  }

  private List<List<SourceFile>> binsOfSmallFiles() {
    long target = cow.source().view().targetFileSize();
    return left.values().stream()
        .filter(file -> file.file().bytes() < target * SMALL_FILE_RATIO)
        .collect(
            Collectors.groupingBy(
                file -> List.of(file.file().spec().specId(), file.file().partition()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .flatMap(
            small ->
                new BinPacking.ListPacker<SourceFile>(target, 1, false)
                    .pack(small, file -> file.file().bytes()).stream())
        .filter(bin -> bin.size() > 1)
        .toList();
  }

  private Plan plan(List<List<SourceFile>> rewritten, List<SourceFile> copied) {
    List<SourceFile> inputs =
        Stream.concat(rewritten.stream().flatMap(List::stream), copied.stream()).toList();
    Function<SourceFile, RoaringBitmap> removed = source.removedFrom(inputs);
    Function<SourceFile, Piece> piece = file -> new Piece(file.file(), removed.apply(file), false);
    List<Group> groups = new ArrayList<>();
    rewritten.forEach(files -> groups.add(new Group(files.stream().map(piece).toList(), false)));
    copied.forEach(file -> groups.add(new Group(List.of(piece.apply(file)), true)));
    long bytes = inputs.stream().mapToLong(file -> file.file().bytes()).sum();
    return new Plan(
        kept,
        reused,
        groups,
        new Counts(
            kept.size(), inputs.size(), bytes, SourceFile.deleteFilesOf(inputs), null, null));
  }
}
