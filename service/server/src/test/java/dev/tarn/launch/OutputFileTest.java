package dev.tarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
  @Test
  void aProcessWritesOnAcrossRotationsAndItsEndStaysReadable(@TempDir Path folder)
      throws IOException {
    Path path = folder.resolve("output.log");
    Process driver =
        new ProcessBuilder("cat").redirectOutput(new OutputFile(path).redirect()).start();
    // As after a restart, nothing but the path links this to the process.
    OutputFile file = new OutputFile(path);

    try (OutputStream input = driver.getOutputStream()) {
      for (String round : new String[] {"first", "second"}) {
        byte[] text = ("\n".repeat(OutputFile.MAX_BYTES) + round + "\n").getBytes(UTF_8);
        input.write(text);
        input.flush();
        await().until(() -> path.toFile().length() == text.length);
        file.rotate();
      }
      input.write("last\n".getBytes(UTF_8));
    }
    driver.onExit().join();
    file.rotate();

    assertThat(path).hasContent("last");
    assertThat(folder.resolve("output.log.1")).hasSize(OutputFile.MAX_BYTES);
    assertThat(file.tail().lines()).containsExactly("second", "last");
  }
}
