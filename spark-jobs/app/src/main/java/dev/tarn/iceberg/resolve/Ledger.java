package dev.tarn.iceberg.resolve;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.cow.SyncMarker;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one sync learned about the source's files, so that the next need not read or copy them
 * again. It is stored as JSON, so the names of these components are part of the stored format.
 *
 * @param files by location, each source file that has deletes or was copied
 * @param inspected by a fingerprint of each manifest entry that agrees with its file, whether the
 *     file confirmed its bounds too
 * @param erasing the source files that had lost rows at the last erasure, and are still there
 */
public record Ledger(
    int format,
    Map<String, FileState> files,
    List<Rewrite> rewrites,
    Map<String, Boolean> inspected,
    Set<String> erasing) {
  static final int FORMAT = 2;
  public static final Ledger EMPTY = new Ledger(FORMAT, Map.of(), List.of(), Map.of(), Set.of());

  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * One source file.
   *
   * @param entry a fingerprint of its manifest entry
   * @param deletes a fingerprint of the delete files that apply to it
   */
  public record FileState(String entry, String deletes, LiveRows live) {}

  /** Files that hold the live rows of other files, by location. */
  public record Rewrite(List<String> inputs, List<String> outputs) {}

  /**
   * The last sync's. One that is gone, damaged or not to be trusted only costs work, so it reads as
   * empty.
   */
  public static Ledger of(CowTable cow) {
    SyncMarker marker = cow.lastMarker();
    if (marker == null
        || marker.ledger() == null
        || !cow.trusted()
        || !cow.copiesStillMatch()
        || cow.mustStartAnew()) {
      return EMPTY;
    }
    try (InputStream file = cow.io().newInputFile(marker.ledger()).newStream();
        InputStream json = new GZIPInputStream(file)) {
      Ledger ledger = JSON.readValue(json, Ledger.class);
      return ledger.format() == FORMAT ? ledger : EMPTY;
    } catch (IOException | NotFoundException e) {
      LOG.warn("Cannot read {}, so no copy is reused: {}", marker.ledger(), e.getMessage());
      return EMPTY;
    }
  }

  public Ledger withErasing(Set<String> locations) {
    return new Ledger(format, files, rewrites, inspected, locations);
  }

  public void write(String location, FileIO io) {
    try (OutputStream json = new GZIPOutputStream(io.newOutputFile(location).create())) {
      JSON.writeValue(json, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
