package dev.tarn.iceberg.deletes;

import dev.tarn.iceberg.deletes.DeleteScopes.Delete;
import dev.tarn.iceberg.deletes.Ledger.FileState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Tells which delete files remain to be read for each data file. The last run's bitmap is reused if
 * the data file has the same entry and has only gained deletes.
 */
final class DeleteProgress {
  private final Ledger earlier;
  private final Map<String, FileEntry> earlierFiles = new HashMap<>();
  private final Set<String> earlierDeletes;
  private final DeleteScopes all;
  private final DeleteScopes added;
  private final boolean onlyAdded;

  /**
   * What is known of a data file, and what is left to read.
   *
   * @param deletes a fingerprint of all delete files that apply
   * @param removed the positions that those already read remove. Must not be modified
   */
  record Step(UUID deletes, RoaringBitmap removed, List<Delete> unread) {}

  DeleteProgress(Map<Integer, PartitionSpec> specs, SnapshotListing now, Ledger earlier) {
    this.earlier = earlier;
    earlier.listing().dataFiles().forEach(file -> earlierFiles.put(file.location(), file));
    this.earlierDeletes =
        earlier.listing().deletes().map(FileEntry::id).collect(Collectors.toSet());
    this.all = new DeleteScopes(specs, now.deletes());
    this.added =
        new DeleteScopes(specs, now.deletes().filter(file -> !earlierDeletes.contains(file.id())));
    this.onlyAdded =
        placesOf(now.deletes().filter(file -> earlierDeletes.contains(file.id())))
            .equals(placesOf(earlier.listing().deletes()));
  }

  List<Delete> deletesOf(FileEntry file) {
    return all.of(file);
  }

  /** Null unless the last run saw the file with this entry. */
  @Nullable FileState earlierState(FileEntry file) {
    FileEntry then = earlierFiles.get(file.location());
    if (then == null || !then.fingerprint().equals(file.fingerprint())) {
      return null;
    }
    return earlier
        .files()
        .getOrDefault(file.location(), new FileState(DeleteScopes.NONE, new RoaringBitmap()));
  }

  Step of(FileEntry file) {
    FileState then = earlierState(file);
    // Matching every file with every delete would be quadratic in the length of an upsert stream.
    if (then != null && onlyAdded) {
      List<Delete> unread = added.of(file);
      if (unread.stream().allMatch(Delete::isEquality)) {
        return new Step(DeleteScopes.plus(then.deletes(), unread), then.removed(), unread);
      }
    }
    List<Delete> deletes = all.of(file);
    UUID fingerprint = DeleteScopes.plus(DeleteScopes.NONE, deletes);
    List<Delete> unread =
        deletes.stream().filter(delete -> !earlierDeletes.contains(delete.entry.id())).toList();
    return then != null && DeleteScopes.plus(then.deletes(), unread).equals(fingerprint)
        ? new Step(fingerprint, then.removed(), unread)
        : new Step(fingerprint, new RoaringBitmap(), deletes);
  }

  /** Includes the sequence number: a delete that is added again applies to other files. */
  private static Set<String> placesOf(Stream<FileEntry> deletes) {
    return deletes
        .map(
            file -> file.id() + " " + file.fingerprint() + " " + file.key() + " " + file.dataFile())
        .collect(Collectors.toSet());
  }
}
