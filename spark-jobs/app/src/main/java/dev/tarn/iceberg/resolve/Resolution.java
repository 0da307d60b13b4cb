package dev.tarn.iceberg.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.errors.ErrorCode;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.Range;
import dev.tarn.iceberg.files.TableView;
import dev.tarn.iceberg.resolve.Ledger.FileState;
import dev.tarn.iceberg.resolve.Ledger.Rewrite;
import dev.tarn.iceberg.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The data files of the source's current snapshot, and which rows of each are left. Every kind of
 * delete comes down to one bitmap of positions per file. What the last sync's ledger says of a file
 * with the same entry and the same deletes is not worked out again.
 */
public final class Resolution {
  private final FileWorkers workers;
  private final TableView source;
  private final Ledger earlier;
  private final Inspection inspection;
  private final Listing current;
  private final IdentityHashMap<SourceFile, FileState> states = new IdentityHashMap<>();
  private final IdentityHashMap<SourceFile, RoaringBitmap> removed = new IdentityHashMap<>();

  private record Listing(Map<String, SourceFile> files, Map<String, Boolean> inspected) {}

  public Resolution(FileWorkers workers, CowTable cow) {
    this.workers = workers;
    this.source = cow.source().view();
    this.earlier = Ledger.of(cow);
    this.inspection = new Inspection(workers, source, earlier);
    this.current = list(cow.source().head());
    cow.requireOutside(current.files().keySet());
    findStates(current.files().values());
  }

  /** By location. Their entries have the figures of their footers. */
  public Map<String, SourceFile> files() {
    return current.files();
  }

  /** The same of an earlier snapshot. Unlike time travel, this reads them by the current schema. */
  public Map<String, SourceFile> filesAt(Snapshot snapshot) {
    Map<String, SourceFile> files = list(snapshot).files();
    findStates(files.values());
    return files;
  }

  public LiveRows liveRows(SourceFile file) {
    return requireNonNull(states.get(file)).live();
  }

  public long rowCount() {
    return files().values().stream().mapToLong(file -> liveRows(file).count()).sum();
  }

  public boolean hasLostRows(SourceFile file) {
    return liveRows(file).count() < file.file().rows();
  }

  /** The positions that each of these files has lost. Nobody may change them. */
  public Function<SourceFile, RoaringBitmap> removedFrom(Collection<SourceFile> files) {
    resolve(
        files.stream().filter(file -> hasLostRows(file) && !removed.containsKey(file)).toList());
    return file -> hasLostRows(file) ? requireNonNull(removed.get(file)) : new RoaringBitmap();
  }

  /** Of the bounds that a source file has for these columns, those that can be relied on. */
  public Map<Integer, Range> boundsOf(ListedFile file, Map<Integer, Type> columns) {
    return inspection.boundsOf(file.entry(), columns);
  }

  public Ledger earlier() {
    return earlier;
  }

  /** Whether the source still has this file, with the rows that it had at the last sync. */
  public boolean isUnchanged(String location) {
    FileState then = earlier.files().get(location);
    SourceFile file = files().get(location);
    return then != null
        && file != null
        && then.entry().equals(file.entryFingerprint())
        && then.live().equals(liveRows(file));
  }

  /** For the next sync. */
  public Ledger ledger(List<Rewrite> rewrites) {
    Set<String> copied =
        rewrites.stream().flatMap(rewrite -> rewrite.inputs().stream()).collect(Collectors.toSet());
    Map<String, FileState> known = new HashMap<>();
    files()
        .forEach(
            (location, file) -> {
              if (!file.deletes().isEmpty() || copied.contains(location)) {
                known.put(location, requireNonNull(states.get(file)));
              }
            });
    return new Ledger(Ledger.FORMAT, known, rewrites, current.inspected(), Set.of());
  }

  /** One for each manifest entry that its file contradicts. */
  public List<String> warnings() {
    return inspection.warnings();
  }

  private Listing list(@Nullable Snapshot snapshot) {
    List<ListedFile> data = source.dataFiles(snapshot);
    List<DeleteFile> deletes = source.deleteFiles(snapshot);
    List<ContentFile<?>> entries = new ArrayList<>(deletes);
    data.forEach(file -> entries.add(file.entry()));
    Map<String, Boolean> inspected = inspection.inspect(entries);

    DeleteScopes scopes =
        new DeleteScopes(source, inspection, deletes.stream().map(inspection::corrected).toList());
    Map<String, SourceFile> files = new LinkedHashMap<>();
    for (ListedFile listed : data) {
      ListedFile file = inspection.corrected(listed);
      if (files.put(file.location(), new SourceFile(file, scopes.of(file))) != null) {
        throw ErrorCode.UNSUPPORTED_TABLE.because(
            ("it lists the data file %s twice, so its rows are undefined. Compaction does not mend that. Roll it back"
                    + " to before the second append, or overwrite it with one row for each _file and _pos.")
                .formatted(file.location()));
      }
    }
    return new Listing(files, inspected);
  }

  private void findStates(Collection<SourceFile> files) {
    List<SourceFile> unknown = new ArrayList<>();
    for (SourceFile file : files) {
      FileState known = earlier.files().get(file.location());
      if (file.deletes().isEmpty()) {
        states.put(file, stateOf(file, new LiveRows(file.file().rows(), 0)));
      } else if (known != null && known.equals(stateOf(file, known.live()))) {
        states.put(file, known);
      } else {
        unknown.add(file);
      }
    }
    resolve(unknown);
  }

  private void resolve(List<SourceFile> files) {
    if (files.isEmpty()) {
      return;
    }
    List<SourceFile> lean =
        files.stream()
            .map(file -> new SourceFile(file.file().withoutStatistics(), file.deletes()))
            .toList();
    Iterator<RoaringBitmap> found =
        workers
            .map(lean, file -> file.file().bytes(), DeletedRows.of(workers, source, files))
            .iterator();
    for (SourceFile file : files) {
      RoaringBitmap positions = found.next();
      removed.put(file, positions);
      states.put(file, stateOf(file, LiveRows.of(file.file(), positions)));
    }
  }

  private static FileState stateOf(SourceFile file, LiveRows live) {
    return new FileState(file.entryFingerprint(), file.deletesFingerprint(), live);
  }
}
