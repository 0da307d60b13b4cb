package dev.tarn.oms.paths;

import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.Metastore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** The folders of databases: by the metastore or, where there is none, in the warehouse. */
final class Databases {
  static final String SUFFIX = ".db";

  private final SparkSession spark;
  private final HadoopFiles storage;
  private final Metastore metastore;

  Databases(SparkSession spark, HadoopFiles storage) {
    this.spark = spark;
    this.storage = storage;
    this.metastore = new Metastore(spark);
  }

  /** Databases of a metastore may share a folder, so there each table counts by itself. */
  Collection<Path> foldersOf(Predicate<String> wanted) {
    try {
      Map<String, Path> databases = matching(wanted);
      if (!metastore.exists()) {
        return databases.values();
      }
      return databases.keySet().stream()
          .flatMap(database -> metastore.tablesOf(database).values().stream())
          .map(table -> new Path(table, HadoopFiles.LOG))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Map<String, Path> matching(Predicate<String> wanted) throws IOException {
    Map<String, Path> folders = new TreeMap<>();
    if (metastore.exists()) {
      metastore.databases().stream()
          .filter(wanted)
          .forEach(name -> folders.put(name, metastore.folderOf(name)));
    } else {
      storage.folders(warehouse()).stream()
          .filter(folder -> isDatabase(folder, wanted))
          .forEach(folder -> folders.put(databaseName(folder), folder));
    }
    return folders;
  }

  Map<String, Path> tablesOf(String database, Path folder) throws IOException {
    if (metastore.exists()) {
      return metastore.tablesOf(database);
    }
    Map<String, Path> tables = new TreeMap<>();
    storage.folders(folder).forEach(table -> tables.put(table.getName(), table));
    return tables;
  }

  Path warehouse() throws IOException {
    return storage.qualified(spark.conf().get("spark.sql.warehouse.dir"));
  }

  static boolean isDatabase(Path folder, Predicate<String> wanted) {
    return folder.getName().endsWith(SUFFIX) && wanted.test(databaseName(folder));
  }

  private static String databaseName(Path folder) {
    return folder.getName().substring(0, folder.getName().length() - SUFFIX.length());
  }
}
