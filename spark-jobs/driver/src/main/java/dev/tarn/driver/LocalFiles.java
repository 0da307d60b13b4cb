package dev.tarn.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;

/**
 * Hadoop's local file system, which without its native library starts two chmod processes for every
 * file that it creates. This one starts none.
 */
public final class LocalFiles extends LocalFileSystem {
  private static final String SETTING = "spark.hadoop.fs.file.impl";

  public LocalFiles() {
    super(new Raw());
  }

  /**
   * For a Spark that is about to start. Only a local one gets it, and an engine's own choice
   * stands.
   */
  public static void install(SparkConf conf) {
    if (conf.get("spark.master", "").startsWith("local") && !conf.contains(SETTING)) {
      conf.set(SETTING, LocalFiles.class.getName());
      conf.setIfMissing("spark.hadoop.fs.AbstractFileSystem.file.impl", Context.class.getName());
      try {
        // Hadoop would keep the one that spark-submit opened.
        FileSystem.getLocal(new Configuration(false)).close();
        FileSystem.getLocal(SparkHadoopUtil.get().newConfiguration(conf));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** As on HDFS. A Hadoop catalog commits by renaming. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return !pathToFile(to).isFile() && super.rename(from, to);
  }

  /** The same for Hadoop's FileContext, through which streams write their checkpoints. */
  public static final class Context extends DelegateToFileSystem {
    public Context(URI uri, Configuration conf) throws IOException, URISyntaxException {
      super(uri, new Raw(), conf, "file", false);
    }

    @Override
    public boolean isValidName(String name) {
      return true;
    }
  }

  /** The same without checksum files. */
  public static class Raw extends RawLocalFileSystem {
    /**
     * Hadoop's own status starts an ls process when it is asked for the permissions, as every
     * recursive listing does.
     */
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      PosixFileAttributes file;
      try {
        file = Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class);
      } catch (FileSystemException | InvalidPathException e) {
        return super.getFileStatus(path);
      }
      return new FileStatus(
          file.size(),
          file.isDirectory(),
          1,
          getDefaultBlockSize(path),
          file.lastModifiedTime().toMillis(),
          file.lastAccessTime().toMillis(),
          FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
          null,
          null,
          makeQualified(path));
    }

    /** Hadoop's own starts a readlink process. */
    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
      return Files.isSymbolicLink(pathToFile(path).toPath())
          ? super.getFileLinkStatus(path)
          : getFileStatus(path);
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      if (permission.getStickyBit()) {
        super.setPermission(path, permission);
      } else {
        Files.setPosixFilePermissions(
            pathToFile(path).toPath(), PosixFilePermissions.fromString(permission.toString()));
      }
    }
  }
}
