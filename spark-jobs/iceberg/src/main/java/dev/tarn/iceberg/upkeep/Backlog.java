package dev.tarn.iceberg.upkeep;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.deletes.DeleteForecast;
import dev.tarn.iceberg.deletes.DeleteForecast.Loss;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.upkeep.commit.DeleteReach;
import dev.tarn.iceberg.upkeep.commit.LiveFiles;
import dev.tarn.iceberg.upkeep.commit.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a table's manifests show of the work that is due. It opens no data or delete file, so it may
 * see work that turns out to be none.
 */
public final class Backlog {

  /** Opening a file takes about as long as reading this much. */
  private static final long OPEN_BYTES = 1 << 20;

  /** Reading a file's keys takes about this share of the time of copying it. */
  private static final double KEY_SHARE = 0.1;

  private final LoadedTable table;
  private final LiveFiles live;
  private final DeletePolicy policy;

  /** The data files that the run need not open. */
  private final Set<String> idle = new HashSet<>();

  private long deleteFiles;
  private long mergedAway;
  private long mergedBytes;

  public static Backlog of(LoadedTable table, UpkeepGoal goal) {
    return new Backlog(table, LiveFiles.outlineOf(table), goal);
  }

  Backlog(LoadedTable table, LiveFiles live, UpkeepGoal goal) {
    this.table = table;
    this.live = live;
    this.policy = goal.deletes().fittedTo(table);
    Map<String, List<ListedDelete>> own = new HashMap<>();
    List<ListedDelete> shared = new ArrayList<>();
    for (ListedDelete delete : live.deletes()) {
      String file = delete.dataFile();
      (file == null ? shared : own.computeIfAbsent(file, absent -> new ArrayList<>())).add(delete);
    }
    Predicate<ListedFile> isReached = DeleteReach.ofAny(shared);
    CopySizes sizes = new CopySizes(live.data());
    Set<Partition> busy = new HashSet<>();
    List<Merges.Candidate> small = new ArrayList<>();
    deleteFiles = live.deletes().size();
    for (ListedFile file : live.data()) {
      List<ListedDelete> deletes = own.getOrDefault(file.location(), List.of());
      boolean isInOrder = isInOrder(file, deletes);
      deleteFiles -= isInOrder ? deletes.size() : 0;
      if (isInOrder && !isReached.test(file) && !goal.alsoRewrite().contains(file.location())) {
        idle.add(file.location());
      } else {
        busy.add(Partition.of(file));
      }
      long rows = Math.max(0, file.rows() - Listed.rowsOf(deletes));
      if (goal.isRoutine() && Merges.isSmall(file.bytes(), table.view().targetFileSize())) {
        small.add(new Merges.Candidate(file, rows, sizes.ofRows(file, rows), false));
      }
    }
    for (List<Merges.Candidate> bin : Merges.bins(small, table.view().targetFileSize())) {
      busy.add(Partition.of(bin.get(0).file()));
      mergedAway += bin.size() - 1;
      mergedBytes += bin.stream().mapToLong(Merges.Candidate::bytes).sum();
    }
    // Any of them may be merged with a file that is rewritten.
    small.stream()
        .map(Merges.Candidate::file)
        .filter(file -> busy.contains(Partition.of(file)))
        .forEach(file -> idle.remove(file.location()));
  }

  public boolean hasWork() {
    return deleteFiles > 0
        || live.data().stream().anyMatch(file -> !idle.contains(file.location()));
  }

  FileTotals totals() {
    return FileTotals.of(live);
  }

  /**
   * Whether the entry is that of a data file with no work due, or of its vector. A position delete
   * file is never idle, since only its footer confirms that it names no other data file.
   */
  boolean isIdle(Listed file) {
    return file instanceof ListedDelete delete
        ? delete.isVector() && idle.contains(delete.dataFile())
        : idle.contains(file.location());
  }

  /**
   * The files that a scan will no longer open, for each byte that the work reads or writes. It
   * reads the data manifests again.
   */
  double gainForCost() {
    double cost = (double) (OPEN_BYTES + mergedBytes);
    for (Loss file : DeleteForecast.of(table.view(), live.deletes())) {
      cost +=
          (double) file.bytes()
              * ((file.touchedByKey() ? KEY_SHARE : 0)
                  + (policy.rewrites(file.rows(), file.lost()) ? file.chance() : 0));
    }
    return (double) (deleteFiles + mergedAway) / cost;
  }

  /** Whether the file's own delete files are as the policy wants them. */
  private boolean isInOrder(ListedFile file, List<ListedDelete> deletes) {
    return deletes.isEmpty()
        || (deletes.size() == 1
            && deletes.get(0).rows() > 0
            && deletes.get(0).isVector() == (policy.kind() == Deletes.VECTORS)
            && !policy.rewrites(file.rows(), deletes.get(0).rows()));
  }
}
