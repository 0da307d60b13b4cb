package dev.tarn.iceberg.register;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.iceberg.lake.Fingerprint;
import dev.tarn.iceberg.lake.LiveRows;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one sync learned about the source's files, so that the next need not probe or rewrite them
 * again. It is stored as JSON, so the names of these components are part of the stored format.
 *
 * @param files by location, each source file that has deletes or was rewritten
 */
record Ledger(Map<String, FileState> files, List<Rewrite> rewrites) {
  static final Ledger EMPTY = new Ledger(Map.of(), List.of());

  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * One source file.
   *
   * @param entry a fingerprint of its manifest entry
   * @param deletes a fingerprint of the delete files that apply to it
   */
  record FileState(String entry, String deletes, LiveRows live) {
    /** Covers all that a reader takes from the entry: lineage columns and partition values. */
    static String entryOf(DataFile file) {
      return Fingerprint.of(
          "%s %s %s %s"
              .formatted(
                  file.fileSizeInBytes(),
                  file.specId(),
                  file.dataSequenceNumber(),
                  file.firstRowId()));
    }
  }

  /** Files that hold the live rows of other files, by location. */
  record Rewrite(List<String> inputs, List<String> outputs) {}

  /** A ledger that is gone or damaged only costs work, so it reads as an empty one. */
  static Ledger read(String location, FileIO io) {
    try (InputStream file = io.newInputFile(location).newStream();
        InputStream json = new GZIPInputStream(file)) {
      return JSON.readValue(json, Ledger.class);
    } catch (IOException | NotFoundException e) {
      LOG.warn("Cannot read {}, so no rewritten file is reused: {}", location, e.getMessage());
      return EMPTY;
    }
  }

  void write(String location, FileIO io) {
    try (OutputStream json = new GZIPOutputStream(io.newOutputFile(location).create())) {
      JSON.writeValue(json, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
