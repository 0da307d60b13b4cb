package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Range;
import dev.tarn.iceberg.table.files.TableView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/**
 * Matches delete files to data files by the table spec's rules: sequence number, partition and
 * referenced file. Iceberg's planner also uses bounds that writers disagree on, and so misses some
 * deletes.
 */
final class DeleteScopes {
  record Partition(int specId, List<@Nullable String> values) {
    static Partition of(FileEntry file) {
      return new Partition(file.specId(), file.partition());
    }
  }

  /**
   * The partition and key of equality deletes that are applied together. Null means all partitions.
   */
  record Scope(@Nullable Partition partition, List<Integer> key) {}

  /** A delete file or deletion vector. Compared by identity. */
  static final class Delete {
    final FileEntry entry;

    final Scope scope;

    private Delete(FileEntry entry, @Nullable Partition partition) {
      this.entry = entry;
      this.scope = new Scope(partition, entry.key());
    }

    boolean isEquality() {
      return entry.content() == FileContent.EQUALITY_DELETES;
    }

    boolean isVector() {
      return entry.offset() != null;
    }
  }

  private final Map<String, List<Delete>> byDataFile = new HashMap<>();
  private final Map<Partition, List<Delete>> byPartition = new HashMap<>();
  private final List<Delete> global = new ArrayList<>();

  DeleteScopes(Map<Integer, PartitionSpec> specs, Stream<FileEntry> deletes) {
    deletes.forEach(file -> add(file, requireNonNull(specs.get(file.specId()))));
  }

  /**
   * For deletes that the table no longer lists, whose specs it may have lost too. One that may have
   * been global counts as such.
   */
  static DeleteScopes ofFormer(Stream<FileEntry> deletes) {
    DeleteScopes scopes = new DeleteScopes(Map.of(), Stream.empty());
    deletes.forEach(file -> scopes.add(file, file.partition().stream().allMatch(Objects::isNull)));
    return scopes;
  }

  private void add(FileEntry file, PartitionSpec spec) {
    if (file.content() == FileContent.EQUALITY_DELETES
        && !spec.isUnpartitioned()
        && !TableView.hasColumns(spec.schema(), spec)) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "the equality delete %s is partitioned by a column that none of its schemas has."
              .formatted(file.location()));
    }
    add(file, spec.isUnpartitioned());
  }

  private void add(FileEntry file, boolean unpartitioned) {
    String dataFile = file.dataFile();
    if (dataFile != null) {
      byDataFile
          .computeIfAbsent(dataFile, location -> new ArrayList<>())
          .add(new Delete(file, null));
    } else if (file.content() == FileContent.EQUALITY_DELETES && unpartitioned) {
      global.add(new Delete(file, null));
    } else {
      Partition partition = Partition.of(file);
      byPartition
          .computeIfAbsent(partition, absent -> new ArrayList<>())
          .add(new Delete(file, partition));
    }
  }

  List<Delete> of(FileEntry file) {
    return global.isEmpty() && byPartition.isEmpty() && byDataFile.isEmpty()
        ? List.of()
        : among(global, file);
  }

  /** How many of the deletes apply to any of these files. */
  long countApplyingTo(List<FileEntry> files) {
    Set<Delete> own = new HashSet<>();
    files.forEach(file -> own.addAll(among(List.of(), file)));
    return own.size()
        + global.stream()
            .filter(delete -> files.stream().anyMatch(file -> applies(delete.entry, file)))
            .count();
  }

  /** Returns those that apply of these global deletes, and of the file's and its partition's. */
  private List<Delete> among(List<Delete> globals, FileEntry file) {
    List<Delete> applied = new ArrayList<>();
    addApplying(globals, file, applied);
    if (!byPartition.isEmpty()) {
      addApplying(byPartition.getOrDefault(Partition.of(file), List.of()), file, applied);
    }
    addApplying(byDataFile.getOrDefault(file.location(), List.of()), file, applied);
    // A vector includes all earlier position deletes of its data file.
    if (applied.size() > 1 && applied.stream().anyMatch(Delete::isVector)) {
      applied.removeIf(delete -> !delete.isEquality() && !delete.isVector());
    }
    return applied;
  }

  private static void addApplying(List<Delete> deletes, FileEntry file, List<Delete> applied) {
    for (Delete delete : deletes) {
      if (applies(delete.entry, file)) {
        applied.add(delete);
      }
    }
  }

  /** Whether a delete applies to a data file, given that its partition or reference matches. */
  static boolean applies(FileEntry delete, FileEntry file) {
    return delete.content() == FileContent.EQUALITY_DELETES
        ? file.sequence() < delete.sequence()
            && Range.mayShareKey(file.bounds(), delete.bounds(), delete.key())
        : file.sequence() <= delete.sequence();
  }
}
