package dev.tarn.iceberg.deletes;

import dev.tarn.iceberg.deletes.DeleteScopes.Delete;
import dev.tarn.iceberg.deletes.Ledger.FileState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Tells which delete files remain to be read for each data file. The last run's bitmap is reused if
 * the data file has the same entry and has only gained deletes. Only the manifests that differ
 * between the two runs are compared.
 */
final class DeleteProgress {
  private static final FileState NOTHING_LOST = new FileState(new RoaringBitmap());

  private final Ledger earlier;
  private final Map<Integer, PartitionSpec> specs;
  private final SnapshotListing now;

  /** By location, the data files of the manifests that only one of the two listings has. */
  private final Set<String> newlyListed = new HashSet<>();

  private final Map<String, FileEntry> formerlyListed = new HashMap<>();

  private final DeleteScopes added;
  private final DeleteScopes gone;
  private @Nullable DeleteScopes all;

  /**
   * What is known of a data file, and what is left to read.
   *
   * @param removed the positions that the deletes already read remove. Must not be modified
   * @param removedEarlier those of the last run, or null unless it saw the file with this entry
   */
  record Step(RoaringBitmap removed, List<Delete> unread, @Nullable RoaringBitmap removedEarlier) {}

  /** What decides the files that a delete applies to. One that is added again applies to others. */
  private record Place(
      String id,
      String fingerprint,
      List<@Nullable String> partition,
      List<Integer> key,
      @Nullable String dataFile) {
    static Place of(FileEntry delete) {
      return new Place(
          delete.id(), delete.fingerprint(), delete.partition(), delete.key(), delete.dataFile());
    }
  }

  DeleteProgress(Map<Integer, PartitionSpec> specs, SnapshotListing now, Ledger earlier) {
    this.earlier = earlier;
    this.specs = specs;
    this.now = now;
    Map<Place, FileEntry> deletesNow = new LinkedHashMap<>();
    Map<Place, FileEntry> deletesThen = new HashMap<>();
    for (FileEntry entry : now.entriesBeyond(earlier.listing()).toList()) {
      if (entry.content() == FileContent.DATA) {
        newlyListed.add(entry.location());
      } else {
        deletesNow.put(Place.of(entry), entry);
      }
    }
    for (FileEntry entry : earlier.listing().entriesBeyond(now).toList()) {
      if (entry.content() == FileContent.DATA) {
        formerlyListed.put(entry.location(), entry);
      } else {
        deletesThen.put(Place.of(entry), entry);
      }
    }
    this.added = new DeleteScopes(specs, only(deletesNow, deletesThen));
    this.gone = DeleteScopes.ofFormer(only(deletesThen, deletesNow));
  }

  DeleteScopes all() {
    if (all == null) {
      all = new DeleteScopes(specs, now.deletes());
    }
    return all;
  }

  Step of(FileEntry file) {
    FileEntry then = earlierEntry(file);
    if (then == null) {
      return new Step(NOTHING_LOST.removed(), all().of(file), null);
    }
    RoaringBitmap removed = earlier.files().getOrDefault(file.location(), NOTHING_LOST).removed();
    // Matching every file with every delete would be quadratic in the length of an upsert stream.
    List<Delete> unread = added.of(file);
    boolean hasOnlyGained =
        then.partition().equals(file.partition())
            && gone.of(then).isEmpty()
            && !involvesVector(file, unread);
    return hasOnlyGained
        ? new Step(removed, unread, removed)
        : new Step(NOTHING_LOST.removed(), all().of(file), removed);
  }

  /** A vector overrides its file's other position deletes, whichever of them came first. */
  private boolean involvesVector(FileEntry file, List<Delete> unread) {
    return !unread.isEmpty()
        && !unread.stream().allMatch(Delete::isEquality)
        && all().of(file).stream().anyMatch(Delete::isVector);
  }

  private @Nullable FileEntry earlierEntry(FileEntry file) {
    if (!newlyListed.contains(file.location())) {
      return file;
    }
    FileEntry then = formerlyListed.get(file.location());
    return then != null && then.fingerprint().equals(file.fingerprint()) ? then : null;
  }

  private static Stream<FileEntry> only(Map<Place, FileEntry> these, Map<Place, FileEntry> others) {
    return these.entrySet().stream()
        .filter(delete -> !others.containsKey(delete.getKey()))
        .map(Map.Entry::getValue);
  }
}
