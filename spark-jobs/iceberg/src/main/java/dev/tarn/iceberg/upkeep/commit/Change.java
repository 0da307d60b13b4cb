package dev.tarn.iceberg.upkeep.commit;

import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one commit does to the table as it is now.
 *
 * @param replaced the table's entries for the inputs of the rewrites
 * @param marks the data files that get a new delete file, each with all its deleted rows
 */
record Change(
    List<GroupOutput> rewrites,
    List<ListedFile> replaced,
    List<RowSelection> marks,
    DeleteCleanup cleanup) {

  boolean isEmpty() {
    return rewrites.isEmpty() && marks.isEmpty() && cleanup.unneeded().isEmpty();
  }

  List<ListedFile> added() {
    return GroupOutput.filesOf(rewrites);
  }

  /** Returns a value that is equal for two changes only if they add and remove the same. */
  List<Object> identity() {
    return List.of(
        Listed.locationsOf(replaced),
        marks.stream().map(mark -> List.of(mark.file().location(), mark.removed())).toList(),
        idsOf(cleanup.unneeded()),
        idsOf(cleanup.moved()));
  }

  static Set<String> idsOf(List<? extends Listed> files) {
    return files.stream().map(Listed::id).collect(Collectors.toSet());
  }
}
