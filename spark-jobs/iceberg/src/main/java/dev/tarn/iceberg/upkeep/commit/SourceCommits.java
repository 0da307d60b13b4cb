package dev.tarn.iceberg.upkeep.commit;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.table.catalog.CommitOutcome;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.ManifestCache;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Commits what a run made from one snapshot to the main branch, in one part or several. Each
 * attempt compares the files that the table lists now with those that were read, so it does not
 * rely on how other programs label their snapshots.
 */
public final class SourceCommits {

  private final LakeCatalog catalog;
  private final FileWorkers workers;
  private final LoadedTable source;
  private final Snapshot start;
  private final Resolution read;
  private final ManifestCache manifests;
  private final LaterDeletes laterDeletes;
  private final Set<String> done = new HashSet<>();

  /** The snapshot that was read, and later this run's last. It must stay an ancestor of main. */
  private long base;

  private @Nullable Draft draft;
  private boolean mayHaveLanded;

  /**
   * What a part came to.
   *
   * @param table the table with the commit in it, or as it was found if nothing was committed
   * @param rewrites those that landed. The files of the others are the caller's to delete
   * @param deleteBytes the size of the new delete files
   * @param isWhole false if a conflict cost it a rewrite or a delete file
   */
  public record Result(
      LoadedTable table,
      boolean committed,
      List<GroupOutput> rewrites,
      long deleteBytes,
      DeleteCleanup cleanup,
      boolean isWhole) {}

  /** Another program has changed the table so that the work cannot be committed. */
  public static final class Overtaken extends RuntimeException {

    private Overtaken(String reason) {
      super(reason);
    }
  }

  /** A further change that lands together with a commit. */
  public interface Amendment {

    /** Throws if the commit must not be tried on this version of the table. */
    default void check(LoadedTable latest) {}

    default void apply(TableMetadata.Builder metadata, Snapshot added) {}
  }

  /** The resolution must be of the source's current snapshot. */
  public SourceCommits(
      LakeCatalog catalog,
      FileWorkers workers,
      LoadedTable source,
      Resolution read,
      ManifestCache manifests) {
    this.catalog = catalog;
    this.workers = workers;
    this.source = source;
    this.start = requireNonNull(source.head());
    this.read = read;
    this.manifests = manifests;
    this.laterDeletes = new LaterDeletes(read);
    this.base = start.snapshotId();
  }

  /**
   * Commits the rewrites, gives each file of {@code marks} one delete file for all the rows that it
   * has lost, and drops the delete files that are no longer needed. It leaves out what conflicts.
   *
   * @throws Overtaken if nothing more can be committed from the snapshot that was read
   */
  public Result commit(List<GroupOutput> rewrites, List<SourceFile> marks) {
    return commit(rewrites, marks, /* allOrNothing= */ false, new Amendment() {});
  }

  /**
   * Commits all of the rewrites as one snapshot.
   *
   * @throws Overtaken if one of them conflicts
   */
  public Result commitAll(List<GroupOutput> rewrites, Amendment amendment) {
    return commit(rewrites, List.of(), /* allOrNothing= */ true, amendment);
  }

  /** Whether the table may list the files of the last part, even though its commit threw. */
  public boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  private Result commit(
      List<GroupOutput> rewrites,
      List<SourceFile> marks,
      boolean allOrNothing,
      Amendment amendment) {
    mayHaveLanded = false;
    draft = null;
    TableFiles.requirePresent(Listed.locationsOf(GroupOutput.filesOf(rewrites)), source.io());
    try {
      return catalog
          .commits()
          .retrying(
              catalog.reload(source),
              latest -> {
                amendment.check(latest);
                requireSameHistory(latest);
                LiveFiles live = LiveFiles.of(latest, manifests);
                Change change = changeOf(rewrites, marks, live, latest);
                boolean isWhole =
                    change.rewrites().size() + change.marks().size()
                        == rewrites.size() + marks.size();
                if (allOrNothing && !isWhole) {
                  throw new Overtaken("a writer changed one of the files.");
                }
                return change.isEmpty()
                    ? new Result(latest, false, List.of(), 0, change.cleanup(), isWhole)
                    : send(change, draftOf(change, live, latest), latest, amendment, isWhole);
              });
    } finally {
      if (!mayHaveLanded) {
        discardDraft();
      }
    }
  }

  /** After a rollback, rows that the run left out may be live again. */
  private void requireSameHistory(LoadedTable latest) {
    TableMetadata now = latest.metadata();
    Long head = latest.headId();
    if (head == null
        || now.snapshot(start.snapshotId()) == null
        || !SnapshotUtil.isAncestorOf(head, base, now::snapshot)) {
      throw new Overtaken("it was rolled back or replaced, or the snapshot that was read expired.");
    }
    if (now.formatVersion() != source.metadata().formatVersion()) {
      throw new Overtaken("its format was raised.");
    }
  }

  private Change changeOf(
      List<GroupOutput> rewrites, List<SourceFile> marks, LiveFiles live, LoadedTable latest) {
    Map<String, ListedFile> listed = live.byLocation();
    Map<String, ListedFile> intact = new HashMap<>();
    for (ListedFile then :
        Stream.concat(inputsOf(rewrites), marks.stream().map(SourceFile::file)).toList()) {
      ListedFile now = listed.get(then.location());
      if (now != null && Objects.equals(now.sequence(), then.sequence())) {
        intact.put(now.location(), now);
      }
    }
    Map<String, RoaringBitmap> further = laterDeletes.of(intact, live, latest);
    boolean hasNewKeys =
        live.deletes().stream()
            .anyMatch(delete -> delete.isEquality() && read.applied(delete) == null);

    List<GroupOutput> valid =
        rewrites.stream()
            .filter(
                rewrite ->
                    rewrite.group().inputs().stream()
                        .allMatch(file -> isAsCopied(file, intact, further)))
            .filter(rewrite -> !hasNewKeys || takesNewKeys(rewrite, intact))
            .toList();
    List<ListedFile> replaced =
        inputsOf(valid).map(file -> requireNonNull(intact.get(file.location()))).toList();
    List<RowSelection> marked = new ArrayList<>();
    for (SourceFile file : marks) {
      ListedFile now = intact.get(file.location());
      if (now != null) {
        marked.add(RowSelection.ofSource(now, withFurther(file, further.get(file.location()))));
      }
    }
    Set<String> changed = new HashSet<>(Listed.locationsOf(replaced));
    marked.forEach(mark -> changed.add(mark.file().location()));
    return new Change(valid, replaced, marked, DeleteCleanup.of(read, live, changed, done));
  }

  /**
   * The first commit after an upgrade to format 3 gives the rows ids, which the copy would lack.
   */
  private static boolean isAsCopied(
      ListedFile then, Map<String, ListedFile> intact, Map<String, RoaringBitmap> further) {
    ListedFile now = intact.get(then.location());
    return now != null
        && !further.containsKey(then.location())
        && Objects.equals(now.entry().firstRowId(), then.entry().firstRowId());
  }

  /**
   * Whether later equality deletes reach the copy as they reach its inputs. They do not if it
   * merges files of two specs, or if its entries undercount: it then gets a new sequence number.
   */
  private static boolean takesNewKeys(GroupOutput rewrite, Map<String, ListedFile> intact) {
    List<ListedFile> entries =
        rewrite.group().inputs().stream()
            .map(file -> requireNonNull(intact.get(file.location())))
            .toList();
    return Listed.rowsOf(rewrite.files()) <= Listed.rowsOf(entries)
        && entries.stream().map(file -> file.spec().specId()).distinct().count() == 1;
  }

  private static RoaringBitmap withFurther(SourceFile file, @Nullable RoaringBitmap further) {
    return further == null ? file.removed() : RoaringBitmap.or(file.removed(), further);
  }

  private static Stream<ListedFile> inputsOf(List<GroupOutput> rewrites) {
    return rewrites.stream().flatMap(rewrite -> rewrite.group().inputs().stream());
  }

  private Draft draftOf(Change change, LiveFiles live, LoadedTable latest) {
    if (draft != null && draft.serves(change, latest)) {
      return draft;
    }
    discardDraft();
    Draft next = new Draft(change, latest, workers, UpkeepFiles.prefix(source));
    draft = next;
    next.write(start.sequenceNumber(), live.byLocation());
    return next;
  }

  private void discardDraft() {
    if (draft != null) {
      draft.discard();
      draft = null;
    }
  }

  private Result send(
      Change change, Draft files, LoadedTable latest, Amendment amendment, boolean isWhole) {
    List<Snapshot> snapshots = files.snapshotsOn(latest);
    Snapshot last = snapshots.get(snapshots.size() - 1);
    TableMetadata.Builder builder = Draft.onMain(latest, snapshots);
    amendment.apply(builder, last);
    TableMetadata updated = builder.build();

    mayHaveLanded = true;
    CommitOutcome outcome = catalog.commits().addSnapshot(latest, updated, snapshots.get(0));
    mayHaveLanded = !outcome.didNotLand();
    outcome.requireLanded();

    base = last.snapshotId();
    done.addAll(Listed.locationsOf(change.added()));
    change.marks().forEach(mark -> done.add(mark.file().location()));
    return new Result(
        latest.with(updated), true, change.rewrites(), files.bytes(), change.cleanup(), isWhole);
  }
}
