package dev.tarn.oms.paths;

import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.Metastore;
import dev.tarn.oms.store.MetastoreEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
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

  /** It is foreign if a metastore has it, and not as a Delta table. */
  record Table(String name, Path folder, boolean isForeign) {}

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
          .flatMap(database -> inMetastore(database).stream())
          .map(table -> new Path(table.folder(), HadoopFiles.LOG))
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

  List<Table> tablesOf(String database, Path folder) throws IOException {
    return metastore.exists()
        ? inMetastore(database)
        : storage.folders(folder).stream()
            .map(table -> new Table(table.getName(), table, false))
            .toList();
  }

  private List<Table> inMetastore(String database) {
    List<Table> tables = new ArrayList<>();
    for (MetastoreEntry entry : metastore.entriesOf(database)) {
      Path folder = entry.folder();
      if (folder != null) {
        tables.add(new Table(entry.name(), folder, !entry.saysItIsDelta()));
      }
    }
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
