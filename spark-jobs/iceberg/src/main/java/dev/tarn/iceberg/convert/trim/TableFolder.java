package dev.tarn.iceberg.convert.trim;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.cow.AdoptedIds;
import dev.tarn.iceberg.convert.cow.NumberedFolders;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.RunFiles.Note;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalog.NewTable;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder that CoW tables of one name have used, and the notes that their runs left in it. */
public final class TableFolder {
  private static final Logger LOG = LoggerFactory.getLogger(TableFolder.class);

  final LoadedTable cow;
  final RunFiles run;
  final List<Note> notes = new ArrayList<>();

  /** The ids in the names of the table's files. */
  final Set<String> ownIds;

  private boolean wasRead;

  /** Reads the notes. If it cannot, they stay for the next sync. The table may be only staged. */
  public TableFolder(LoadedTable cow, RunFiles run) {
    this.cow = cow;
    this.run = run;
    this.ownIds = AdoptedIds.of(cow.metadata());
    ownIds.add(run.table());
    try {
      notes.addAll(run.notes(cow.io()));
      wasRead = true;
    } catch (RuntimeException | FSError e) {
      LOG.warn("Cannot read the notes of {}: {}", cow.name(), TableFailure.of(e).getMessage());
    }
  }

  /**
   * Returns the folders that the catalog would give a table of the name, or none if it does not
   * say.
   */
  public static List<TableFolder> defaultsOf(LakeCatalog catalog, TableName name) {
    Schema anyColumns = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    try {
      LoadedTable staged = catalog.stage(new NewTable(name, null, anyColumns, Map.of()));
      return staged == null
          ? List.of()
          : new TableFolder(staged, RunFiles.of(staged)).withLaterFolders();
    } catch (RuntimeException e) {
      LOG.info("Cannot look for files of {}: {}", name, TableFailure.of(e).getMessage());
      return List.of();
    }
  }

  /**
   * Returns the folders that the table would likely have had without a cowLocation, or none if it
   * is in one of them. A catalog names the default only for a table that it stages, which it cannot
   * do for one that exists.
   */
  public static List<TableFolder> likelyDefaultsOf(LakeCatalog catalog, LoadedTable cow) {
    String schema;
    try {
      schema = catalog.locationOf(cow.name().schema());
    } catch (RuntimeException e) {
      LOG.info("Cannot look for files of {}: {}", cow.name(), TableFailure.of(e).getMessage());
      return List.of();
    }
    if (schema == null || schema.isEmpty()) {
      return List.of();
    }
    RunFiles own = RunFiles.of(cow);
    String usual = LocationUtil.stripTrailingSlash(schema) + "/" + cow.name().table();
    return own.folder().equals(usual) || NumberedFolders.before(own.folder()).contains(usual)
        ? List.of()
        : new TableFolder(cow, own.in(usual)).withLaterFolders();
  }

  public String location() {
    return run.folder();
  }

  public FileIO io() {
    return cow.io();
  }

  /** Whether its notes could be listed. */
  public boolean wasRead() {
    return wasRead;
  }

  public boolean hasNote(String location) {
    return notes.stream().map(Note::location).anyMatch(location::equals);
  }

  /** Returns the ids in the names of these tables' files, less any that another table may list. */
  Set<String> idsOf(Set<String> tables) {
    Set<String> ids = new TreeSet<>(tables);
    List<Note> owning = notes.stream().filter(note -> note.base() == null).toList();
    owning.stream()
        .filter(note -> tables.contains(note.owner()))
        .map(Note::table)
        .forEach(ids::add);
    owning.stream()
        .filter(note -> !tables.contains(note.owner()))
        .map(Note::table)
        .forEach(ids::remove);
    if (tables.contains(run.table())) {
      ids.addAll(ownIds);
    } else {
      ids.removeAll(ownIds);
    }
    return ids;
  }

  /** Whether a run on the table's present version is under way, or died. */
  public boolean hasRunThatMayPublish() {
    long oldest = RunFiles.oldestLiveBase(cow.metadata());
    return notes.stream()
        .anyMatch(
            note ->
                note.table().equals(run.table())
                    && note.base() != null
                    && note.base() >= oldest
                    && note.base() <= run.base());
  }

  /**
   * Returns the ids of tables that first syncs under this name staged but never tried to create.
   * All of their notes are from runs that started on an empty table.
   */
  public Set<String> neverCreated() {
    Set<String> tables = otherTables(note -> true);
    tables.removeAll(
        otherTables(note -> !Objects.equals(note.base(), 0L) || !note.name().equals(run.name())));
    return tables;
  }

  /**
   * Returns the ids of other tables that were last synced under this name. They may have been
   * renamed.
   */
  public Set<String> predecessors() {
    return otherTables(note -> note.base() == null && note.name().equals(run.name()));
  }

  /**
   * Returns those of the {@link #predecessors} whose first sync has not ended. Its commit may be on
   * its way, which no note can stop, so they may come to exist for as long as the name is free.
   */
  public Set<String> beingCreated() {
    Set<String> tables = predecessors();
    tables.retainAll(otherTables(note -> Objects.equals(note.base(), 0L)));
    return tables;
  }

  /** Returns the folder with its notes as they are now. */
  public TableFolder readAgain() {
    return new TableFolder(cow, run);
  }

  /** Returns a glob for the files that runs wrote for the table with this id. */
  public String globOf(String table) {
    return run.folder() + "/**/tarn-" + table + "-*";
  }

  /** Returns the folders that earlier tables of the name had, and then this one. */
  public List<TableFolder> withEarlierFolders() {
    return Stream.concat(
            NumberedFolders.before(run.folder()).stream().map(this::sibling), Stream.of(this))
        .toList();
  }

  /**
   * Returns this folder, which is the catalog's default, and those that later tables of the name
   * had.
   */
  public List<TableFolder> withLaterFolders() {
    Stream<TableFolder> later =
        Stream.iterate(NumberedFolders.after(run.folder()), NumberedFolders::after)
            .map(this::sibling)
            .takeWhile(folder -> !folder.notes.isEmpty());
    return Stream.concat(Stream.of(this), later).toList();
  }

  private TableFolder sibling(String location) {
    return new TableFolder(cow, run.in(location));
  }

  private Set<String> otherTables(Predicate<Note> having) {
    return notes.stream()
        .filter(having)
        .map(Note::table)
        .filter(table -> !ownIds.contains(table))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
