package dev.tarn.iceberg.rewrite;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Gives each kept file that has lost rows one delete file: the last run's, or a new one. */
final class DeletePlanner {
  private final Deletes kind;
  private final Map<String, ListedDelete> earlier = new HashMap<>();
  private final Multiset<String> sharing = HashMultiset.create();
  private final List<RowSelection> changed = new ArrayList<>();

  /** By the location of the delete file, which deletion vectors share. */
  private final Map<String, List<Unchanged>> unchanged = new LinkedHashMap<>();

  private record Unchanged(RowSelection selection, ListedDelete delete) {}

  DeletePlanner(Deletes kind) {
    this.kind = kind;
  }

  /** Takes all delete files of the last run, and a test for those that may be listed again. */
  void reuse(List<ListedDelete> deletes, Predicate<Listed> usable) {
    sharing.addAll(Listed.locationsOf(deletes));
    deletes.stream()
        .filter(usable)
        .filter(delete -> delete.isVector() == (kind == Deletes.VECTORS))
        .forEach(delete -> earlier.put(delete.dataFile(), delete));
  }

  /** Returns whether the unit needs a new delete file. */
  boolean add(RewriteUnit unit) {
    int before = changed.size();
    for (int i = 0; i < unit.selections().size(); i++) {
      RowSelection selection = unit.selections().get(i);
      if (selection.removed().isEmpty()) {
        continue;
      }
      ListedDelete delete = earlier.get(selection.file().location());
      if (delete != null && unit.isUnchanged(i)) {
        unchanged
            .computeIfAbsent(delete.location(), location -> new ArrayList<>())
            .add(new Unchanged(selection, delete));
      } else {
        changed.add(selection);
      }
    }
    return changed.size() > before;
  }

  /**
   * A Puffin file is kept only if all of its vectors are. PyIceberg applies every vector in a
   * listed file, and Iceberg's expiry deletes the file when any of its vectors was replaced.
   */
  RewritePlan.DeleteFiles plan() {
    List<ListedDelete> kept = new ArrayList<>();
    List<RowSelection> written = new ArrayList<>(changed);
    for (List<Unchanged> file : unchanged.values()) {
      List<ListedDelete> live = file.stream().map(Unchanged::delete).toList();
      if (sharing.count(live.get(0).location()) == live.size()) {
        kept.addAll(live);
      } else {
        file.forEach(moved -> written.add(moved.selection()));
      }
    }
    return new RewritePlan.DeleteFiles(kept, written);
  }
}
