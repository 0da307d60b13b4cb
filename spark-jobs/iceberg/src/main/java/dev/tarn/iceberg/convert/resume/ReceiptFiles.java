package dev.tarn.iceberg.convert.resume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.iceberg.rewrite.Receipt;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and writes files with one receipt a line. A file that is lost only costs its copies. */
final class ReceiptFiles {
  private static final Logger LOG = LoggerFactory.getLogger(ReceiptFiles.class);

  private ReceiptFiles() {}

  /** Returns whether the file was certainly written. */
  static boolean write(List<Receipt> receipts, String location, FileIO io) {
    String lines = receipts.stream().map(Receipt::toJson).collect(Collectors.joining("\n"));
    try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
      out.write(lines.getBytes(UTF_8));
    } catch (IOException | RuntimeException | FSError e) {
      LOG.warn("Cannot write {}: {}", location, e.toString());
      return false;
    }
    return true;
  }

  static List<Receipt> read(String location, FileIO io) {
    byte[] lines = TableFiles.readIfIntact(io.newInputFile(location));
    try {
      return lines == null
          ? List.of()
          : new String(lines, UTF_8).lines().map(Receipt::parse).toList();
    } catch (RuntimeException e) {
      // The parser's message may quote a column's bounds.
      LOG.warn("Cannot read {}: {}", location, e.getClass().getName());
      return List.of();
    }
  }
}
