package dev.tarn.settings;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** The folder that holds this replica's state. Only one service runs on it at a time. */
@Component
public final class Home implements AutoCloseable {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path root;
  private final FileChannel lock;

  public Home(Settings settings) {
    root = settings.home();
    try {
      Files.createDirectories(root.resolve("data"));
      lock =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      SettingException.check(
          lock.tryLock() != null, "TARN_HOME", root + " is in use by another Tarn service");
    } catch (IOException e) {
      throw new SettingException("TARN_HOME", root + " cannot be written: " + e);
    }
  }

  public Path resolve(String name) {
    return root.resolve(name);
  }

  /** A folder of the home that only its owner can enter. */
  public Path privateFolder(String name) {
    try {
      return Files.createDirectories(
          root.resolve(name),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot create " + root.resolve(name), e);
    }
  }

  /** The content of a small file, which is made on first use. */
  public String remember(String name, Supplier<String> first) {
    Path file = root.resolve(name);
    if (!Files.exists(file)) {
      write(name, first.get() + "\n");
    }
    try {
      String content = Files.readString(file).strip();
      SettingException.check(!content.isEmpty(), file.toString(), "is empty");
      return content;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file, e);
    }
  }

  /** Replaces an owner-only file in one step. */
  public void write(String name, String content) {
    try {
      Path draft = Files.createTempFile(root, name, ".tmp");
      Files.writeString(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + root.resolve(name), e);
    }
  }

  /** 256 random bits as text. */
  public static String randomSecret() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
