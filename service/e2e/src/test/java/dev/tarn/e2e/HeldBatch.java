package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.ConversionRequest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A batch file that holds its driver in mid-job until it is released: it starts as a named pipe, on
 * which the driver's read blocks.
 */
final class HeldBatch {
  private final Path file;
  private final byte[] content;
  private final RandomAccessFile pipe;

  HeldBatch(Path folder, String schema, String table) throws IOException, InterruptedException {
    file = Files.createDirectories(folder).resolve(schema + "-" + table + ".json");
    content =
        "{\"syncs\": [{\"catalog\": \"lake\", \"schema\": \"%s\", \"morTable\": \"%s\"}]}"
            .formatted(schema, table)
            .getBytes(UTF_8);
    assertThat(new ProcessBuilder("mkfifo", file.toString()).start().waitFor()).isZero();
    pipe = new RandomAccessFile(file.toFile(), "rw");
  }

  ConversionRequest request() {
    return new ConversionRequest().syncJson(file.toString());
  }

  /** A driver that waits goes on, and later ones find a plain file. */
  void release() throws IOException {
    Files.move(
        Files.write(file.resolveSibling(file.getFileName() + ".new"), content),
        file,
        StandardCopyOption.ATOMIC_MOVE);
    try (pipe) {
      pipe.write(content);
    }
  }
}
