package dev.tarn.iceberg.cdc;

import dev.tarn.iceberg.lake.Fingerprint;
import dev.tarn.iceberg.lake.LiveRows;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.TableView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;

/**
 * The source files whose live rows differ between two snapshots, as each snapshot sees them.
 * Iceberg's changelog scan would give the same, but refuses tables that have delete files.
 */
record ChangedFiles(List<FileScanTask> before, List<FileScanTask> after) {
  static ChangedFiles between(
      StagedFiles staged,
      TableView source,
      Map<String, FileScanTask> before,
      Map<String, FileScanTask> after) {
    // One equality delete may apply to every file and hit a single one.
    Map<String, LiveRows> liveBefore =
        LiveRows.probe(staged, source, withOtherDeletes(before, after));
    Map<String, LiveRows> liveAfter =
        LiveRows.probe(staged, source, withOtherDeletes(after, before));
    Set<String> unchanged =
        before.keySet().stream()
            .filter(after::containsKey)
            .filter(location -> Objects.equals(liveBefore.get(location), liveAfter.get(location)))
            .collect(Collectors.toSet());
    return new ChangedFiles(except(before, unchanged), except(after, unchanged));
  }

  boolean isEmpty() {
    return before.isEmpty() && after.isEmpty();
  }

  private static List<FileScanTask> withOtherDeletes(
      Map<String, FileScanTask> files, Map<String, FileScanTask> others) {
    return files.values().stream()
        .filter(
            task -> {
              FileScanTask other = others.get(task.file().location());
              return other != null
                  && !Fingerprint.ofDeletes(task).equals(Fingerprint.ofDeletes(other));
            })
        .toList();
  }

  private static List<FileScanTask> except(Map<String, FileScanTask> files, Set<String> locations) {
    return files.values().stream()
        .filter(task -> !locations.contains(task.file().location()))
        .toList();
  }
}
