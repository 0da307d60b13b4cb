package dev.tarn.iceberg.upkeep.commit;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells whether delete files may apply to data files, by partition and sequence number alone. It
 * trusts no bounds, and its time is linear in the number of files.
 */
public final class DeleteReach {

  private DeleteReach() {}

  /** Returns a test for whether any of the deletes may apply to a data file. */
  public static Predicate<ListedFile> ofAny(List<ListedDelete> deletes) {
    Map<Optional<Partition>, Long> newest = new HashMap<>();
    deletes.forEach(delete -> newest.merge(scopeOf(delete), lastSequence(delete), Math::max));
    return file ->
        scopesOf(file)
            .anyMatch(scope -> requireNonNull(file.sequence()) <= newest.getOrDefault(scope, -1L));
  }

  /** Returns a test for whether a delete may apply to any of the data files. */
  static Predicate<ListedDelete> toAny(List<ListedFile> files) {
    Map<Optional<Partition>, Long> oldest = new HashMap<>();
    files.forEach(
        file ->
            scopesOf(file)
                .forEach(scope -> oldest.merge(scope, requireNonNull(file.sequence()), Math::min)));
    return delete -> oldest.getOrDefault(scopeOf(delete), Long.MAX_VALUE) <= lastSequence(delete);
  }

  /** Empty stands for all partitions. */
  private static Optional<Partition> scopeOf(ListedDelete delete) {
    return delete.isEquality() && delete.spec().isUnpartitioned()
        ? Optional.empty()
        : Optional.of(Partition.of(delete));
  }

  private static Stream<Optional<Partition>> scopesOf(ListedFile file) {
    return Stream.of(Optional.empty(), Optional.of(Partition.of(file)));
  }

  /** The sequence number of the newest data files that the delete applies to. */
  private static long lastSequence(ListedDelete delete) {
    return requireNonNull(delete.sequence()) - (delete.isEquality() ? 1 : 0);
  }
}
