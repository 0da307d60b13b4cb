package dev.tarn.iceberg.upkeep.expiry;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Where to find the files of some snapshots after they have left their table. It is stored as JSON
 * before they do, so that a later run can delete what a killed one did not.
 *
 * @param manifestLists by snapshot id
 */
public record FormerFiles(Map<Long, String> manifestLists, Set<String> statistics) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String NOTES = "tarn-expiry";

  /** The files of all snapshots in this version of a table. */
  public static FormerFiles of(TableMetadata table) {
    Set<Long> all =
        table.snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
    return of(table, all, all);
  }

  static FormerFiles of(TableMetadata table, Set<Long> snapshots, Set<Long> withStatistics) {
    Map<Long, String> lists = new HashMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshots.contains(snapshot.snapshotId()) && snapshot.manifestListLocation() != null) {
        lists.put(snapshot.snapshotId(), snapshot.manifestListLocation());
      }
    }
    return new FormerFiles(
        lists, statisticsOf(table, id -> snapshots.contains(id) || withStatistics.contains(id)));
  }

  /** The statistics and partition statistics files of the chosen snapshots. */
  static Set<String> statisticsOf(TableMetadata table, LongPredicate chosen) {
    return Stream.concat(
            table.statisticsFiles().stream()
                .filter(file -> chosen.test(file.snapshotId()))
                .map(StatisticsFile::path),
            table.partitionStatisticsFiles().stream()
                .filter(file -> chosen.test(file.snapshotId()))
                .map(PartitionStatisticsFile::path))
        .collect(Collectors.toSet());
  }

  /** Whether the table has none of them any more. */
  public boolean haveLeft(TableMetadata table) {
    return manifestLists.keySet().stream().allMatch(id -> table.snapshot(id) == null)
        && Collections.disjoint(statistics, statisticsOf(table, id -> true));
  }

  /** Whether the table still has all of them. */
  public boolean areAllIn(TableMetadata table) {
    return manifestLists.keySet().stream().allMatch(id -> table.snapshot(id) != null)
        && statisticsOf(table, id -> true).containsAll(statistics);
  }

  /** Writes a note, and returns its location. */
  String writeNote(LoadedTable table) {
    String note = notesFolder(table) + "/" + table.uuid() + "-" + UUID.randomUUID() + ".json";
    try (OutputStream file = table.io().newOutputFile(note).create()) {
      JSON.writeValue(file, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return note;
  }

  /** Returns the table's notes by their locations. */
  static Map<String, FormerFiles> readNotes(LoadedTable table) {
    Map<String, FormerFiles> notes = new HashMap<>();
    for (String listed : TableFiles.list(notesFolder(table), table.io())) {
      String name = TableFiles.fileName(listed);
      if (name.startsWith(table.uuid())) {
        String note = notesFolder(table) + "/" + name;
        Stream.ofNullable(read(note, table.io())).forEach(files -> notes.put(note, files));
      }
    }
    return notes;
  }

  /** Returns null for a note that its run has not finished writing, or has just deleted. */
  private static @Nullable FormerFiles read(String note, FileIO io) {
    byte[] content = TableFiles.readIfIntact(io.newInputFile(note));
    try {
      return content == null ? null : JSON.readValue(content, FormerFiles.class);
    } catch (IOException e) {
      return null;
    }
  }

  private static String notesFolder(LoadedTable table) {
    return table.operations().metadataFileLocation(NOTES);
  }
}
