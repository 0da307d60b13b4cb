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

  /** Begins the name in a note that gives a staged table's files to the table whose id follows. */
  private static final String ADOPTED_BY = "to";

  private static final String CLAIM = "claim";
  private static final String CLOSED = "closed";

  private static final Pattern STAMP =
      Pattern.compile("tarn-(\\p{XDigit}{12})-(\\d+)-(\\p{XDigit}{8})");
  private static final Pattern NOTE = Pattern.compile("(\\p{XDigit}{12})-(\\w+)(?:-(\\d+)-\\w+)?");

  /** The table and the base sequence number of the run that wrote a file. */
  public record Stamp(String table, long base) {}

  /**
   * A run's note says that the run is under way or died. A table's note has no {@code base}, and
   * says that the table was last synced under the name.
   */
  public record Note(String location, String table, String name, @Nullable Long base) {
    /** The id of the table that may list the files which are named after {@code table}. */
    public String owner() {
      return name.startsWith(ADOPTED_BY) ? name.substring(ADOPTED_BY.length()) : table;
    }
  }

  public static RunFiles of(LoadedTable cow) {
    return new RunFiles(
        LocationUtil.stripTrailingSlash(cow.metadata().location()),
        idOf(cow),
        Fingerprint.shortOf(cow.name().toString()),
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
    return Fingerprint.shortOf(table.uuid());
  }

  /** Returns null for a file that no run wrote. */
  public static @Nullable Stamp stampOf(String location) {
    Matcher stamp = STAMP.matcher(TableFiles.fileName(location));
    return stamp.lookingAt() ? new Stamp(stamp.group(1), Long.parseLong(stamp.group(2))) : null;
  }

  /** Returns the run that wrote a file, if that was under this name. Null if no run wrote it. */
  public @Nullable RunFiles runOf(String location) {
    Matcher stamp = STAMP.matcher(TableFiles.fileName(location));
    return stamp.lookingAt()
        ? new RunFiles(folder, stamp.group(1), name, Long.parseLong(stamp.group(2)), stamp.group(3))
        : null;
  }

  /** Returns the prefix of the names of this run's files. */
  public String prefix() {
    return basePrefix() + run + "-";
  }

  /** Returns the prefix that this run shares with all others on the same version of the table. */
  public String basePrefix() {
    return "tarn-" + table + "-" + base + "-";
  }

  public String receiptFile(int number) {
    return receiptsFolder() + "/" + prefix() + number + ".jsonl";
  }

  /** The receipt files of all runs. */
  public List<String> receiptFiles(FileIO io) {
    return TableFiles.list(receiptsFolder(), io).stream()
        .map(file -> receiptsFolder() + "/" + TableFiles.fileName(file))
        .toList();
  }

  public String metadataFile(String suffix) {
    return folder + "/metadata/" + prefix() + suffix;
  }

  public String runNote() {
    return note(name, base, run);
  }

  /** Marks that the run's files wait for a sweep, and that no other run may take them. */
  public String closedNote() {
    return note(name, base, CLOSED + run);
  }

  /** The same for all runs on a table that was only staged. */
  public String closedNoteOf(String stagedTable) {
    return new RunFiles(folder, stagedTable, name, 0, run).closedNote();
  }

  /** Replaces the run's note by {@link #closedNote}, and returns whether it could. */
  public boolean close(FileIO io) {
    write(closedNote(), io);
    TableFiles.delete(List.of(runNote()), io);
    return !io.newInputFile(runNote()).exists();
  }

  /** Marks that this run is committing copies of other runs on the same version of the table. */
  public String claimNote() {
    return note(name, base, CLAIM + run);
  }

  /** Marks that the files of a table that was only staged belong to this one. */
  public String adoptionNote(String stagedTable) {
    return notesFolder() + "/" + stagedTable + "-" + ADOPTED_BY + table;
  }

  /** Whether the note's run may publish this run's copies, or has done so. */
  public boolean isClaimedBy(Note note) {
    return note.table().equals(table)
        && (!note.owner().equals(table)
            || TableFiles.fileName(note.location()).contains("-" + base + "-" + CLAIM));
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

  private String receiptsFolder() {
    return folder + "/metadata/tarn-receipts";
  }

  private String notesFolder() {
    return folder + "/metadata/tarn-notes";
  }
}
