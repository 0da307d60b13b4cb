package dev.tarn.iceberg.deletes;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What one run learned about a table's files, so that the next need not read or copy them again.
 * Nothing in it may be modified, since a driver keeps it for later runs.
 *
 * @param files by location, each source file that has lost rows
 * @param rewrites by the location of their first input
 * @param onceShared source files that only earlier snapshots list, but this one's pins protect
 * @param hidden the fields of which no bound may be in the next ledger
 * @param parts the stored files that it was read from or follows on, from the oldest
 */
public record Ledger(
    SnapshotListing listing,
    Map<String, FileState> files,
    Map<String, Rewrite> rewrites,
    Set<String> onceShared,
    Set<Integer> hidden,
    List<LedgerFile> parts) {
  public static final Ledger EMPTY =
      new Ledger(SnapshotListing.EMPTY, Map.of(), Map.of(), Set.of(), Set.of(), List.of());

  /**
   * One source file.
   *
   * @param removed the positions that the listing's deletes remove
   */
  // Earlier releases stored a field that is no longer used.
  @JsonIgnoreProperties("deletes")
  public record FileState(RoaringBitmap removed) {}

  /** Copies, which hold the rows of their input files in order. */
  public record Rewrite(List<Input> inputs, List<String> outputs) {
    String key() {
      return inputs.get(0).location();
    }
  }

  /**
   * A source file that was copied.
   *
   * @param leftOut the positions that the copy lacks. Null means all that the file has lost
   */
  public record Input(String location, @Nullable RoaringBitmap leftOut) {}

  /** Whether it came from a run, and is not {@link #EMPTY}. */
  public boolean wasRead() {
    return !parts.isEmpty();
  }

  public List<String> locations() {
    return parts.stream().map(LedgerFile::location).toList();
  }

  public long storedBytes() {
    return parts.stream().mapToLong(LedgerFile::bytes).sum();
  }

  public Ledger withOnceShared(Set<String> locations) {
    return new Ledger(listing, files, rewrites, locations, hidden, parts);
  }

  /** The ledger must have no bounds of these fields yet. */
  public Ledger hiding(Set<Integer> fields) {
    return new Ledger(listing, files, rewrites, onceShared, fields, parts);
  }

  Ledger storedIn(List<LedgerFile> stored) {
    return new Ledger(listing, files, rewrites, onceShared, hidden, stored);
  }
}
