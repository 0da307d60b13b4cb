package dev.tarn.e2e.clouds;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.util.ByteBuffers;

/** What the fake clouds hold, by location. As a FileIO it lets a test in without their clients. */
public final class Blobs implements FileIO {
  static final NavigableMap<String, Blob> ALL = new ConcurrentSkipListMap<>();
  private static final AtomicLong GENERATIONS = new AtomicLong();

  record Blob(ByteBuffer content, boolean isFolder, long generation, long modified) {
    byte[] bytes() {
      return ByteBuffers.toByteArray(content);
    }

    static Blob of(byte[] bytes, boolean isFolder) {
      return new Blob(
          ByteBuffer.wrap(bytes),
          isFolder,
          GENERATIONS.incrementAndGet(),
          System.currentTimeMillis());
    }
  }

  /** On Azure, this also makes the folders above. */
  public static void put(String location, byte[] bytes) {
    put(location, Blob.of(bytes, location.endsWith("/")));
  }

  static void put(String location, Blob blob) {
    ALL.put(location, blob);
    if (location.startsWith(FakeAzure.ROOT)) {
      for (int end = location.lastIndexOf('/');
          end > FakeAzure.ROOT.length();
          end = location.lastIndexOf('/', end - 1)) {
        ALL.putIfAbsent(location.substring(0, end), Blob.of(new byte[0], true));
      }
    }
  }

  /** The locations of files and folders. */
  public static List<String> startingWith(String prefix) {
    return List.copyOf(ALL.subMap(prefix, prefix + Character.MAX_VALUE).keySet());
  }

  public static List<String> filesIn(String folder) {
    return startingWith(folder + "/").stream().filter(file -> !ALL.get(file).isFolder).toList();
  }

  @Override
  public InputFile newInputFile(String location) {
    Blob blob = ALL.get(location);
    if (blob == null) {
      throw new NotFoundException("%s", location);
    }
    return new InMemoryInputFile(location, blob.bytes());
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(location);
  }

  @Override
  public void deleteFile(String location) {
    ALL.remove(location);
  }

  private record Output(String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      return new PositionOutputStream() {
        @Override
        public long getPos() {
          return bytes.size();
        }

        @Override
        public void write(int one) {
          bytes.write(one);
        }

        @Override
        public void close() {
          put(location, bytes.toByteArray());
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public InputFile toInputFile() {
      return new Blobs().newInputFile(location);
    }
  }
}
