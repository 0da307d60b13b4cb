package dev.tarn.oms.paths;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.oms.SourcePattern;
import dev.tarn.oms.store.HadoopFiles;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The folders that a job's scopes cover: those of its paths, and those of its databases. */
public final class ScopedFolders {

  /** A continuous job sees a new table of a metastore after this long. */
  private static final int REFRESH_MINUTES = 5;

  private final Scopes scopes;

  // In the Guava of Spark 3.5, this Supplier does not extend that of Java.
  private final Supplier<NavigableSet<String>> keys;

  public ScopedFolders(Scopes scopes, SparkSession spark, HadoopFiles storage) {
    this.scopes = scopes;
    this.keys =
        Suppliers.memoizeWithExpiration(
            () ->
                keysWith(
                    scopes.namesCatalog(Scope.SESSION_CATALOG.name())
                        ? new Databases(spark, storage).foldersOf(this::coversDatabase)
                        : List.of()),
            REFRESH_MINUTES,
            TimeUnit.MINUTES);
  }

  /**
   * The scope that a source needs and the job lacks, or null. A database pattern needs none: it
   * matches only the databases that the job may read.
   */
  @Nullable Scope missingFor(SourcePattern source, HadoopFiles storage) throws IOException {
    if (source instanceof SourcePattern.TablePath path) {
      String table = storage.qualified(path.folder()).toString();
      return coversTable(table) ? null : Scope.ofPath(table);
    }
    if (source instanceof SourcePattern.Tree tree) {
      String top = storage.qualified(tree.folder()).toString();
      return covers(top) ? null : Scope.ofPath(top);
    }
    String database =
        source instanceof SourcePattern.Table table
            ? table.database()
            : ((SourcePattern.Databases) source).glob();
    return database.contains("*") || coversDatabase(database) ? null : Scope.ofDatabase(database);
  }

  boolean coversDatabase(String name) {
    try {
      return scopes.covers(Scope.ofDatabase(name));
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** Checks the table's log folder, which may be a link to another place. */
  public boolean coversTable(String table) {
    return covers(table + "/" + HadoopFiles.LOG);
  }

  /** Whether they cover all that lies in the folder. */
  private boolean covers(String folder) {
    if (scopes.unlimited()) {
      return true;
    }
    String key = keyOf(folder);
    for (int end = key.indexOf('/'); end >= 0; end = key.indexOf('/', end + 1)) {
      if (keys.get().contains(key.substring(0, end + 1))) {
        return true;
      }
    }
    return false;
  }

  /** Whether they cover anything that lies in the folder. */
  boolean coversPartOf(Path folder) {
    if (covers(folder.toString())) {
      return true;
    }
    String key = keyOf(folder.toString());
    String next = keys.get().ceiling(key);
    return !key.isEmpty() && next != null && next.startsWith(key);
  }

  private NavigableSet<String> keysWith(Collection<Path> folders) {
    return Stream.concat(
            scopes.held().stream(), folders.stream().map(folder -> Scope.ofPath(folder.toString())))
        .filter(scope -> scope.kind() == Scope.Kind.PATH)
        .map(Scope::key)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Empty for a path that only a job with unlimited scopes may read. */
  private static String keyOf(String folder) {
    return Scope.ofPath(folder).key();
  }
}
