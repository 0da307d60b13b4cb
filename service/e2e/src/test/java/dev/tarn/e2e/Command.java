package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A program that has run to its end. */
public record Command(int status, String out, String err) {
  public static Command run(Map<String, String> environment, List<String> words)
      throws IOException {
    return start(environment, words).join();
  }

  static CompletableFuture<Command> start(Map<String, String> environment, List<String> words)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().putAll(environment);
    Process process = builder.start();
    return read(process.getInputStream())
        .thenCombine(
            read(process.getErrorStream()),
            (out, err) -> new Command(process.onExit().join().exitValue(), out, err));
  }

  /** Returns the standard output of a program that must have ended with this status. */
  public String expect(int expected) {
    assertThat(status).as(out + err).isEqualTo(expected);
    return out;
  }

  private static CompletableFuture<String> read(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> new Thread(task).start());
  }
}
