package dev.tarn.oms.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.storage.LogStore$;
import scala.collection.JavaConverters;

/** Files and folders by their literal names: nothing here expands a glob. */
public record HadoopFiles(Configuration conf) {
  public static final String LOG = "_delta_log";

  /** The id of a table's path or of a wildcard. Shorter ones collide among thousands of tables. */
  public static String uid(String path) {
    return DigestUtils.sha1Hex(path).substring(0, 16);
  }

  /** Path's own constructor would take a name with a colon for a URI. */
  public static Path child(Path folder, String name) {
    return new Path(folder, new Path(null, null, "./" + name));
  }

  /** The one spelling of a location. */
  public Path qualified(String location) throws IOException {
    Path path = new Path(location);
    URI full = fs(path).makeQualified(path).toUri();
    return new Path(
        full.getScheme(), full.getAuthority(), full.getPath().replaceFirst("(?<=.)/+$", ""));
  }

  /** Without Hadoop's local checksum files, which go stale when a commit is mended by hand. */
  public FileSystem fs(Path path) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    return fs instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : fs;
  }

  public byte[] read(Path file) throws IOException {
    try (InputStream in = fs(file).open(file)) {
      return in.readAllBytes();
    }
  }

  /** A folder's entries; none if it does not exist. */
  public List<FileStatus> list(Path folder) throws IOException {
    try {
      return List.of(fs(folder).listStatus(folder));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  public List<Path> folders(Path folder) throws IOException {
    return list(folder).stream()
        .filter(FileStatus::isDirectory)
        .map(entry -> child(folder, entry.getPath().getName()))
        .sorted()
        .toList();
  }

  public boolean exists(Path path) throws IOException {
    return fs(path).exists(path);
  }

  public void delete(Path path) throws IOException {
    if (!fs(path).delete(path, true) && exists(path)) {
      throw new IOException("Cannot delete " + path);
    }
  }

  /**
   * Writes as Delta writes a commit.
   *
   * @throws FileAlreadyExistsException if the file exists and may not be overwritten
   */
  void writeAtomically(Path file, String line, boolean overwrite) throws IOException {
    fs(file).mkdirs(file.getParent());
    LogStore$.MODULE$
        .apply(SparkSession.active())
        .write(file, JavaConverters.asScalaIterator(List.of(line).iterator()), overwrite, conf);
  }
}
