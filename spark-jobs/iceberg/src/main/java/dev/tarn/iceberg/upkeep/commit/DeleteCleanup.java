package dev.tarn.iceberg.upkeep.commit;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceDelete;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The delete files that a commit drops.
 *
 * @param moved vectors that are still needed, and share a Puffin file with one that is not. They
 *     must be written again, because Iceberg's expiry deletes the whole file for one dropped vector
 * @param isComplete false if a delete file of several data files must stay, though it was applied
 */
public record DeleteCleanup(
    List<ListedDelete> unneeded, List<ListedDelete> moved, boolean isComplete) {

  /**
   * Decides from the files that the table lists now. A data file that the run has not read, such as
   * another compactor's, keeps every delete that may apply to it.
   *
   * @param changed the data files that the commit replaces, or gives a new delete file
   * @param done those that earlier commits of the run wrote, or gave a new delete file
   */
  public static DeleteCleanup of(
      Resolution read, LiveFiles live, Set<String> changed, Set<String> done) {
    Map<String, ListedFile> files = live.byLocation();
    Predicate<ListedDelete> reachesUnsettled =
        DeleteReach.toAny(
            live.data().stream()
                .filter(
                    file ->
                        !changed.contains(file.location())
                            && !done.contains(file.location())
                            && !isSettled(file, read))
                .toList());
    // By id, since a file that is listed twice loses both entries or neither.
    Set<String> needed = new HashSet<>();
    boolean isComplete = true;
    for (ListedDelete delete : live.deletes()) {
      SourceDelete applied = read.applied(delete);
      String owner =
          applied != null ? applied.dataFile() : delete.isVector() ? delete.dataFile() : null;
      if (owner != null) {
        ListedFile file = changed.contains(owner) ? null : files.get(owner);
        if (file != null && (applied == null || isNeededBy(file, applied, read))) {
          needed.add(delete.id());
        }
      } else if (applied == null || reachesUnsettled.test(delete)) {
        needed.add(delete.id());
        isComplete &= applied == null;
      }
    }
    List<ListedDelete> unneeded =
        live.deletes().stream().filter(delete -> !needed.contains(delete.id())).toList();
    Set<String> locations = Set.copyOf(Listed.locationsOf(unneeded));
    return new DeleteCleanup(
        unneeded,
        live.deletes().stream()
            .filter(delete -> needed.contains(delete.id()) && locations.contains(delete.location()))
            .toList(),
        isComplete);
  }

  /** The entries that leave the table. */
  public List<ListedDelete> removed() {
    return Stream.concat(unneeded.stream(), moved.stream()).toList();
  }

  /** Whether the file was read, and needs no delete file but one of its own. */
  private static boolean isSettled(ListedFile file, Resolution read) {
    SourceFile resolved = read.files().get(file.location());
    return resolved != null
        && Objects.equals(resolved.file().sequence(), file.sequence())
        && (!resolved.hasLostRows() || read.soleDeleteOf(resolved) != null);
  }

  private static boolean isNeededBy(ListedFile file, SourceDelete own, Resolution read) {
    return !isSettled(file, read)
        || own.equals(read.soleDeleteOf(requireNonNull(read.files().get(file.location()))));
  }
}
