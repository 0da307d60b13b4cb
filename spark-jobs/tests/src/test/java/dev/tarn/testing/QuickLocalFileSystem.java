package dev.tarn.testing;

import dev.tarn.driver.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local file system with no permissions and no checksum files, which can tell what is opened.
 * Without its native library, Hadoop starts a chmod process for every file that it creates.
 */
public final class QuickLocalFileSystem extends LocalFileSystem {
  private static final Map<File, Long> DISKS = new ConcurrentHashMap<>();
  private static final Map<String, RuntimeException> UNREADABLE = new ConcurrentHashMap<>();
  private static final Map<String, RuntimeException> UNDELETABLE = new ConcurrentHashMap<>();
  private static volatile Set<String> opened;

  public QuickLocalFileSystem() {
    super(new Raw());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  /** The paths, with no scheme, that any thread opens for reading while the action runs. */
  public static Set<String> openedDuring(Runnable action) {
    Set<String> paths = ConcurrentHashMap.newKeySet();
    opened = paths;
    try {
      action.run();
    } finally {
      opened = null;
    }
    return paths;
  }

  /** While the action runs, the folder holds at most this many bytes, as a small disk does. */
  public static <T> T withDisk(File folder, long bytes, Supplier<T> action) {
    DISKS.put(folder, bytes);
    try {
      return action.get();
    } finally {
      DISKS.remove(folder);
    }
  }

  /** While the action runs, opening a file whose path matches throws this. */
  public static <T> T failingReads(String regex, RuntimeException failure, Supplier<T> action) {
    return failing(UNREADABLE, regex, failure, action);
  }

  /** While the action runs, the storage of the files whose path matches cannot be reached. */
  public static <T> T unreachable(String regex, Supplier<T> action) {
    return failingReads(regex, new UncheckedIOException(new ConnectException("Refused")), action);
  }

  public static <T> T failingDeletes(String regex, RuntimeException failure, Supplier<T> action) {
    return failing(UNDELETABLE, regex, failure, action);
  }

  private static <T> T failing(
      Map<String, RuntimeException> faults,
      String regex,
      RuntimeException failure,
      Supplier<T> action) {
    faults.put(regex, failure);
    try {
      return action.get();
    } finally {
      faults.remove(regex);
    }
  }

  private static void throwIfAny(Map<String, RuntimeException> faults, Path path) {
    faults.forEach(
        (regex, failure) -> {
          if (path.toUri().getPath().matches(regex)) {
            throw failure;
          }
        });
  }

  private static final class Raw extends LocalFiles.Raw {
    @Override
    public void setPermission(Path path, FsPermission permission) {}

    @Override
    protected OutputStream createOutputStreamWithMode(
        Path path, boolean append, FsPermission permission) throws IOException {
      OutputStream file = super.createOutputStreamWithMode(path, append, permission);
      for (Map.Entry<File, Long> disk : DISKS.entrySet()) {
        if (pathToFile(path).toPath().startsWith(disk.getKey().toPath())) {
          return new ProxyOutputStream(file) {
            @Override
            protected void beforeWrite(int bytes) throws IOException {
              if (FileUtils.sizeOfDirectory(disk.getKey()) + bytes > disk.getValue()) {
                // Hadoop's own stream turns the device's error into an FSError.
                try (OutputStream full =
                    Raw.super.createOutputStreamWithMode(new Path("/dev/full"), true, null)) {
                  full.write(0);
                }
              }
            }
          };
        }
      }
      return file;
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      throwIfAny(UNDELETABLE, path);
      return super.delete(path, recursive);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      throwIfAny(UNREADABLE, path);
      Set<String> paths = opened;
      if (paths != null) {
        paths.add(path.toUri().getPath());
      }
      return super.open(path, bufferSize);
    }
  }
}
