package dev.tarn.iceberg.convert.trim;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.util.LocationUtil;
import org.apache.spark.sql.SparkSession;

/** Deletes the folders of partitions that have no file left. Their names are partition values. */
public final class EmptyFolders {
  private static final Set<String> SCHEMES_WITH_FOLDERS = Set.of("file", "hdfs", "viewfs");

  private EmptyFolders() {}

  public static void delete(LoadedTable table, SparkSession spark) {
    Path data = new Path(dataFolderOf(table));
    FileIO io = behind(table.io(), dataFolderOf(table));
    Predicate<String> isPartition = partitionFoldersOf(table);
    if (AdlsFolders.suits(io)) {
      new AdlsFolders(io, LocationUtil.stripTrailingSlash(dataFolderOf(table)), isPartition)
          .deleteEmpty();
    } else if (io instanceof HadoopFileIO
        || SCHEMES_WITH_FOLDERS.contains(requireNonNullElse(data.toUri().getScheme(), "file"))) {
      // On an object store, Hadoop keeps an object for each folder.
      try {
        deleteBelow(
            data,
            isPartition,
            data.getFileSystem(
                SparkUtil.hadoopConfCatalogOverrides(spark, table.name().catalog())));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /**
   * Many tables may spread their files over one root. Iceberg then puts the last two names of a
   * table's location before its partitions.
   */
  private static Predicate<String> partitionFoldersOf(LoadedTable table) {
    Path own = new Path(table.metadata().location());
    boolean sharesRoot =
        table.metadata().propertyAsBoolean(TableProperties.OBJECT_STORE_ENABLED, false)
            && !dataFolderOf(table)
                .startsWith(LocationUtil.stripTrailingSlash(table.metadata().location()));
    String context =
        sharesRoot && own.depth() > 1
            ? "/" + own.getParent().getName() + "/" + own.getName() + "/"
            : "/";
    return folder -> folder.contains(context) && TableFiles.fileName(folder).contains("=");
  }

  /** The FileIO that serves the location. */
  private static FileIO behind(FileIO io, String location) {
    return io instanceof ResolvingFileIO
        ? DynMethods.builder("io")
            .hiddenImpl(ResolvingFileIO.class, String.class)
            .build(io)
            .invoke(location)
        : io;
  }

  public static String dataFolderOf(LoadedTable table) {
    return table
        .view()
        .properties()
        .getOrDefault(TableProperties.WRITE_DATA_LOCATION, table.metadata().location() + "/data");
  }

  /** Returns whether nothing is left in the folder. */
  private static boolean deleteBelow(Path folder, Predicate<String> isPartition, FileSystem files)
      throws IOException {
    boolean isEmpty = true;
    try {
      for (FileStatus child : files.listStatus(folder)) {
        Path path = child.getPath();
        isEmpty &=
            child.isDirectory()
                && deleteBelow(path, isPartition, files)
                && isPartition.test(path.toString())
                && deleteIfEmpty(path, files);
      }
    } catch (FileNotFoundException | PathIsNotEmptyDirectoryException e) {
      // It was never made, or another program is changing it.
      return false;
    }
    return isEmpty;
  }

  /** Hadoop's local file system would also delete a file that a writer creates just then. */
  private static boolean deleteIfEmpty(Path folder, FileSystem files) throws IOException {
    return "file".equals(folder.toUri().getScheme())
        ? new File(folder.toUri()).delete()
        : files.delete(folder, false);
  }
}
