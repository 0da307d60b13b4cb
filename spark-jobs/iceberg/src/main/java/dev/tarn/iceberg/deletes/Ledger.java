package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one run learned about a table's files, so that the next need not read or copy them again. It
 * is stored as JSON, so the names of these components are part of the stored format.
 *
 * @param files by location, each source file that has deletes
 * @param onceShared source files that only earlier snapshots list, but this one's pins protect
 * @param hidden the fields of which no bound may be in the next ledger
 */
// Earlier releases stored a field that is no longer used.
@JsonIgnoreProperties("erasing")
public record Ledger(
    int format,
    SnapshotListing listing,
    Map<String, FileState> files,
    List<Rewrite> rewrites,
    Set<String> onceShared,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Set<Integer> hidden) {
  static final int FORMAT = 3;
  public static final Ledger EMPTY =
      new Ledger(0, SnapshotListing.EMPTY, Map.of(), List.of(), Set.of(), Set.of());

  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

  public Ledger {
    hidden = requireNonNullElse(hidden, Set.of());
  }

  /**
   * One source file.
   *
   * @param deletes a fingerprint of the delete files that apply to it
   * @param removed the positions that they remove
   */
  public record FileState(UUID deletes, RoaringBitmap removed) {}

  /** Copies, which hold the rows of their input files in order. */
  public record Rewrite(List<Input> inputs, List<String> outputs) {}

  /**
   * A source file that was copied.
   *
   * @param leftOut the positions that the copy lacks. Null means all that the file has lost
   */
  public record Input(String location, @Nullable RoaringBitmap leftOut) {}

  /** Returns {@link #EMPTY} if the file is missing or damaged, because that only costs work. */
  public static Ledger read(InputFile file) {
    try {
      Ledger ledger = LedgerFile.read(file);
      return ledger.format() == FORMAT ? ledger : EMPTY;
    } catch (IOException | NotFoundException e) {
      LOG.warn("Cannot read {}, so nothing is reused: {}", file.location(), e.getMessage());
      return EMPTY;
    }
  }

  /** Whether it came from a run, and is not {@link #EMPTY}. */
  public boolean wasRead() {
    return format == FORMAT;
  }

  public Ledger withOnceShared(Set<String> locations) {
    return new Ledger(format, listing, files, rewrites, locations, hidden);
  }

  /** The ledger must have no bounds of these fields yet. */
  public Ledger hiding(Set<Integer> fields) {
    return new Ledger(format, listing, files, rewrites, onceShared, fields);
  }
}
