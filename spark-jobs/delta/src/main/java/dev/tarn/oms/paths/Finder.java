package dev.tarn.oms.paths;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.oms.SourcePattern;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.Metastore;
import dev.tarn.oms.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the Delta tables that a source stands for. */
final class Finder {

  private static final Logger LOG = LoggerFactory.getLogger(Finder.class);

  private final Store store;
  private final HadoopFiles storage;
  private final AllowedRoots roots;
  private final Metastore metastore;
  private final Databases databases;
  private final ScopedFolders scoped;

  Finder(Store store, AllowedRoots roots, Scopes scopes) {
    this.store = store;
    this.storage = store.storage();
    this.roots = roots;
    this.metastore = new Metastore(store.spark());
    this.databases = new Databases(store.spark(), storage);
    this.scoped = new ScopedFolders(scopes, store.spark(), storage);
  }

  ScopedFolders scoped() {
    return scoped;
  }

  record Found(Path folder, @Nullable String qualifiedName) {}

  /** Whether a folder may be read at all. */
  boolean permits(Path table) {
    try {
      return !isWithin(table, store.folder())
          && roots.allows(table + "/" + HadoopFiles.LOG)
          && scoped.coversTable(table.toString());
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  List<Found> tables(SourcePattern source) throws IOException {
    List<Found> tables = new ArrayList<>();
    if (source.within(roots) instanceof SourcePattern.Tree tree) {
      walk(storage.qualified(tree.folder()), tables);
    } else if (source instanceof SourcePattern.Databases pattern) {
      tables.addAll(
          inDatabases(name -> scoped.coversDatabase(name) && pattern.matches(name), this::isDelta));
    } else {
      for (Found candidate : candidates(source, scoped::coversDatabase)) {
        if (hasLog(candidate.folder())) {
          tables.add(candidate);
        }
      }
    }
    return tables;
  }

  /**
   * Matches a source's tables, including those that will appear later. It ignores the job's
   * database scopes, since a table that is skipped by name may lie under a path that the job may
   * read.
   */
  Predicate<Path> matcher(SourcePattern source) throws IOException {
    if (source instanceof SourcePattern.Tree tree) {
      Path top = storage.qualified(tree.folder());
      return table -> isWithin(table, top);
    }
    Set<Path> named =
        candidates(source, any -> true).stream().map(Found::folder).collect(Collectors.toSet());
    if (source instanceof SourcePattern.Table table && named.isEmpty()) {
      // The metastore does not know the table yet, so use its default location.
      Path database =
          databases
              .matching(table.database()::equals)
              .getOrDefault(
                  table.database(),
                  new Path(databases.warehouse(), table.database() + Databases.SUFFIX));
      return new Path(database, table.table())::equals;
    }
    if (!(source instanceof SourcePattern.Databases pattern)) {
      return named::contains;
    }
    Path warehouse = databases.warehouse();
    Collection<Path> folders = databases.matching(pattern::matches).values();
    return table -> {
      Path parent = table.getParent();
      return named.contains(table)
          || (parent != null
              && (folders.contains(parent)
                  || (warehouse.equals(parent.getParent())
                      && Databases.isDatabase(parent, pattern::matches))));
    };
  }

  private List<Found> candidates(SourcePattern source, Predicate<String> inDatabase)
      throws IOException {
    List<Found> found = new ArrayList<>();
    if (source instanceof SourcePattern.TablePath path) {
      found.add(new Found(storage.qualified(path.folder()), null));
    } else if (source instanceof SourcePattern.Table table && inDatabase.test(table.database())) {
      Optional<Path> folder =
          metastore.exists()
              ? metastore.folderOf(table.database(), table.table())
              : Optional.of(
                  new Path(
                      databases.warehouse(),
                      table.database() + Databases.SUFFIX + "/" + table.table()));
      if (folder.isPresent()) {
        String name = table.database() + "." + table.table();
        found.add(new Found(storage.qualified(folder.get().toString()), name));
      }
    } else if (source instanceof SourcePattern.Databases pattern) {
      found.addAll(inDatabases(inDatabase.and(pattern::matches), any -> true));
    }
    return found;
  }

  private List<Found> inDatabases(Predicate<String> names, Predicate<Databases.Table> wanted)
      throws IOException {
    List<Found> found = new ArrayList<>();
    for (Map.Entry<String, Path> database : databases.matching(names).entrySet()) {
      for (Databases.Table table : databases.tablesOf(database.getKey(), database.getValue())) {
        if (wanted.test(table)) {
          found.add(new Found(table.folder(), database.getKey() + "." + table.name()));
        }
      }
    }
    return found;
  }

  /** One that cannot be looked at counts unless it is foreign, and then fails by itself. */
  private boolean isDelta(Databases.Table table) {
    try {
      return hasLog(table.folder());
    } catch (IOException | RuntimeException | LinkageError e) {
      LOG.info("Cannot look for a Delta log in {}: {}", table.folder(), e.toString());
      return !table.isForeign();
    }
  }

  private boolean hasLog(Path table) throws IOException {
    return permits(table) && storage.exists(new Path(table, HadoopFiles.LOG));
  }

  private void walk(Path folder, List<Found> tables) throws IOException {
    if (!permits(folder)) {
      return;
    }
    List<Path> children = storage.folders(folder);
    boolean isTable = children.stream().anyMatch(child -> child.getName().equals(HadoopFiles.LOG));
    if (isTable) {
      tables.add(new Found(folder, null));
    }
    for (Path child : children) {
      boolean tablesOwn =
          isTable && (child.getName().startsWith("_") || child.getName().contains("="));
      if (!tablesOwn && !isLinkBack(child)) {
        walk(child, tables);
      }
    }
  }

  // A link to a folder above it would make the walk endless.
  private static boolean isLinkBack(Path folder) throws IOException {
    if (!"file".equals(folder.toUri().getScheme())) {
      return false;
    }
    java.nio.file.Path local = java.nio.file.Path.of(folder.toUri().getPath());
    if (Files.isSymbolicLink(local)) {
      for (java.nio.file.Path above = local.getParent(); above != null; above = above.getParent()) {
        if (Files.isSameFile(above, local)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isWithin(Path path, Path folder) {
    return (path + "/").startsWith(folder.isRoot() ? folder.toString() : folder + "/");
  }
}
