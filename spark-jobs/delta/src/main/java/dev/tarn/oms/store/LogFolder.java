package dev.tarn.oms.store;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.jspecify.annotations.Nullable;

/** A folder of files that are named by version, such as a table's {@code _delta_log}. */
public final class LogFolder {
  private final Path folder;
  private final FileSystem fs;

  /** Hadoop's local file system takes several times as long for a small file as Java's own. */
  private final @Nullable File local;

  public record Entry(String name, long size, long modified) {}

  public LogFolder(HadoopFiles storage, Path folder) throws IOException {
    this.folder = folder;
    this.fs = storage.fs(folder);
    this.local = fs instanceof RawLocalFileSystem raw ? raw.pathToFile(folder) : null;
  }

  /** What the names of a version's files start with. */
  public static String prefix(long version) {
    return StringUtils.leftPad(Long.toString(version), 20, '0');
  }

  public static String commit(long version) {
    return prefix(version) + ".json";
  }

  public boolean isLocal() {
    return local != null;
  }

  public Path path(String name) {
    return HadoopFiles.child(folder, name);
  }

  public boolean exists() throws IOException {
    return fs.exists(folder);
  }

  /** The versioned files from that name on, in no order. None if the folder does not exist. */
  public List<Entry> from(String first) throws IOException {
    List<Entry> tail = tail(first);
    return tail != null ? tail : wanted(all(), first);
  }

  /** Every file, in no order, by Hadoop's plain listing. None if the folder does not exist. */
  public List<Entry> all() throws IOException {
    return new HadoopFiles(fs.getConf()).list(folder).stream().map(LogFolder::entry).toList();
  }

  /** Like {@link #from}, but null if the storage cannot list without the earlier files. */
  public @Nullable List<Entry> tail(String first) throws IOException {
    String[] names = local == null ? null : local.list();
    if (names != null) {
      List<Entry> entries = new ArrayList<>();
      for (String name : names) {
        Entry entry = isWanted(name, first) ? find(name) : null;
        if (entry != null) {
          entries.add(entry);
        }
      }
      return entries;
    }
    if (!fs.getClass().getSimpleName().equals("S3AFileSystem")) {
      return null;
    }
    try {
      List<Entry> entries = S3Tail.list(fs, folder, StringUtils.substringBefore(first, "."));
      return entries == null ? null : wanted(entries, first);
    } catch (LinkageError e) {
      // An engine with Hadoop 3.3 may lack the SDK.
      return null;
    }
  }

  private static List<Entry> wanted(List<Entry> entries, String first) {
    return entries.stream().filter(entry -> isWanted(entry.name(), first)).toList();
  }

  private static boolean isWanted(String name, String first) {
    return name.startsWith("0") && name.compareTo(first) >= 0;
  }

  private static Entry entry(FileStatus file) {
    return new Entry(file.getPath().getName(), file.getLen(), file.getModificationTime());
  }

  public @Nullable Entry find(String name) throws IOException {
    try {
      if (local == null) {
        return entry(fs.getFileStatus(path(name)));
      }
      BasicFileAttributes file =
          Files.readAttributes(new File(local, name).toPath(), BasicFileAttributes.class);
      return new Entry(name, file.size(), file.lastModifiedTime().toMillis());
    } catch (FileNotFoundException | NoSuchFileException e) {
      return null;
    }
  }

  public byte[] read(String name) throws IOException {
    try (InputStream in =
        local == null ? fs.open(path(name)) : new FileInputStream(new File(local, name))) {
      return in.readAllBytes();
    }
  }
}
