package dev.tarn.iceberg.deletes.keys;

import dev.tarn.iceberg.table.files.ListedFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The search for the rows that equality deletes remove from one data file. */
public final class KeySearch {
  private final ListedFile file;
  private final Entry entry;
  private final RoaringBitmap removed;
  private final List<Scan> scans = new ArrayList<>();

  /**
   * What the file's manifest entry adds to its description.
   *
   * @param inspected the entry's fingerprint, or null if the file contradicts it
   */
  public record Entry(
      List<@Nullable String> partition, @Nullable String inspected, boolean boundsHold) {}

  /**
   * A read of the file's keys that is still needed.
   *
   * @param only the rows that can match, or null if any can
   */
  public record Scan(KeyScope scope, @Nullable RoaringBitmap only) implements Serializable {}

  /** The rows that are found without a scan are added to {@code removed}. */
  public KeySearch(ListedFile file, Entry entry, List<KeyScope> scopes, RoaringBitmap removed) {
    this.file = file;
    this.entry = entry;
    this.removed = removed;
    scopes.forEach(scope -> scans.add(new Scan(scope, null)));
  }

  public ListedFile file() {
    return file;
  }

  public Entry entry() {
    return entry;
  }

  public List<Scan> scans() {
    return List.copyOf(scans);
  }

  /**
   * Records that these scopes remove the first rows, may remove the second, and remove no other.
   */
  public void narrow(List<KeyScope> scopes, RoaringBitmap certain, RoaringBitmap possible) {
    removed.or(certain);
    RoaringBitmap open = RoaringBitmap.andNot(possible, removed);
    for (KeyScope scope : scopes) {
      scans.removeIf(scan -> scan.scope().id().equals(scope.id()));
      if (!open.isEmpty()) {
        scans.add(new Scan(scope, open));
      }
    }
  }
}
