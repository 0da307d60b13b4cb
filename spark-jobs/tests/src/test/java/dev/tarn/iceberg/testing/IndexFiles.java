package dev.tarn.iceberg.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.Table;

/** The files of the key index in a table's folder. */
public record IndexFiles(Table table) {
  /** What can happen to one of them. */
  public enum Damage {
    LOST,
    CUT_OFF,
    BITS_FLIPPED,
    /** It gets the content of another. */
    REPLACED
  }

  public List<Path> all() {
    return Contents.onDisk(table).stream()
        .filter(file -> file.getParent().getFileName().toString().startsWith("tarn-keys-"))
        .sorted(Comparator.comparingLong(file -> file.toFile().length()))
        .toList();
  }

  public long bytes() {
    return all().stream().map(Path::toFile).mapToLong(File::length).sum();
  }

  /** Hadoop's checksum file goes too, since an object store has none. */
  public void damage(Path file, Damage damage, Random choice) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
      switch (damage) {
        case LOST -> Files.delete(file);
        case CUT_OFF -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        case REPLACED ->
            Files.write(file, Files.readAllBytes(all().get(choice.nextInt(all().size()))));
        case BITS_FLIPPED -> {
          for (int at = bytes.length / 2; at < bytes.length; at += 1 + choice.nextInt(8)) {
            bytes[at] ^= (byte) (1 << choice.nextInt(8));
          }
          Files.write(file, bytes);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
