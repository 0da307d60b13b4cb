package dev.tarn.iceberg.convert.cow;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Fingerprint;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Names the files that one run writes for a CoW table, and its notes. A note is an empty file in
 * the table's folder that tells a later run what to clean up.
 *
 * @param table a hash of the table's uuid, since a renamed table may share its folder
 * @param name a hash of its full name, since two catalogs may give one folder to tables of one name
 * @param base the table's last sequence number when the run began. The run can publish only on that
 */
public record RunFiles(String folder, String table, String name, long base, String run) {
  /** Replaces the name in the note of a table whose files Tarn may not delete. */
  private static final String ANY_NAME = "mirror";

  private static final Pattern STAMP =
      Pattern.compile("tarn-(\\p{XDigit}{12})-(\\d+)-\\p{XDigit}{8}");
  private static final Pattern NOTE = Pattern.compile("(\\p{XDigit}{12})-(\\w+)(?:-(\\d+)-\\w+)?");

  /** The table and the base sequence number of the run that wrote a file. */
  public record Stamp(String table, long base) {}

  /**
   * A run's note says that the run is under way or died. A table's note has no {@code base}, and
   * says that the table was last synced under the name.
   */
  public record Note(String location, String table, String name, @Nullable Long base) {}

  public static RunFiles of(LoadedTable cow) {
    return new RunFiles(
        LocationUtil.stripTrailingSlash(cow.metadata().location()),
        idOf(cow),
        Fingerprint.of(cow.name().toString()).substring(12),
        cow.metadata().lastSequenceNumber(),
        UUID.randomUUID().toString().substring(0, 8));
  }

  /**
   * A run with a lower base can no longer publish. A tag's snapshot does not count: it leaves main
   * where it is, and a REST catalog checks only that.
   */
  public static long oldestLiveBase(TableMetadata cow) {
    return cow.snapshots().stream()
        .filter(snapshot -> !Snapshots.isForTag(snapshot))
        .mapToLong(Snapshot::sequenceNumber)
        .max()
        .orElse(0);
  }

  public RunFiles in(String otherFolder) {
    return new RunFiles(otherFolder, table, name, base, run);
  }

  public static String idOf(LoadedTable table) {
    return Fingerprint.of(table.uuid()).substring(12);
  }

  /** Returns null for a file that no run wrote. */
  public static @Nullable Stamp stampOf(String location) {
    Matcher stamp = STAMP.matcher(TableFiles.fileName(location));
    return stamp.lookingAt() ? new Stamp(stamp.group(1), Long.parseLong(stamp.group(2))) : null;
  }

  /** Returns the prefix of the names of this run's files. */
  public String prefix() {
    return "tarn-%s-%s-%s-".formatted(table, base, run);
  }

  public String metadataFile(String suffix) {
    return folder + "/metadata/" + prefix() + suffix;
  }

  public String runNote() {
    return note(name, base, run);
  }

  /** Marks the table's current snapshot as wrong. */
  public String failedCheckNote() {
    return note("any", base, "wrong");
  }

  /** Marks that the table was created. It is written before the table's first commit. */
  public String tableNote(boolean deletable) {
    return note(deletable ? name : ANY_NAME);
  }

  public static void write(String note, FileIO io) {
    try {
      io.newOutputFile(note).createOrOverwrite().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The notes of all tables in the folder. */
  public List<Note> notes(FileIO io) {
    List<Note> notes = new ArrayList<>();
    for (String location : TableFiles.list(notesFolder(), io)) {
      String file = TableFiles.fileName(location);
      Matcher note = NOTE.matcher(file);
      if (note.matches()) {
        Long since = note.group(3) == null ? null : Long.valueOf(note.group(3));
        notes.add(new Note(notesFolder() + "/" + file, note.group(1), note.group(2), since));
      }
    }
    return notes;
  }

  private String note(Object... parts) {
    return Stream.of(parts)
        .map(String::valueOf)
        .collect(Collectors.joining("-", notesFolder() + "/" + table + "-", ""));
  }

  private String notesFolder() {
    return folder + "/metadata/tarn-notes";
  }
}
