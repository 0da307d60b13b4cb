package dev.tarn.iceberg.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.errors.ErrorCode;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.Range;
import dev.tarn.iceberg.files.TableView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Matches delete files to data files by the table spec's rules: sequence number, partition and
 * referenced file. Iceberg's planner also goes by bounds that writers disagree on, and loses
 * deletes.
 */
final class DeleteScopes {
  private record Partition(int specId, List<@Nullable Object> values) {
    static Partition of(ContentFile<?> file) {
      @Nullable Object[] values = new Object[file.partition().size()];
      Arrays.setAll(values, i -> file.partition().get(i, Object.class));
      return new Partition(file.specId(), Arrays.asList(values));
    }
  }

  private record Delete(DeleteFile file, Map<Integer, Range> bounds) {}

  private final Inspection inspection;
  private final Map<Integer, Type> boundedColumns;
  private final Map<String, List<Delete>> byDataFile = new HashMap<>();
  private final Map<Partition, List<Delete>> byPartition = new HashMap<>();
  private final List<Delete> global = new ArrayList<>();

  DeleteScopes(TableView table, Inspection inspection, List<DeleteFile> deletes) {
    this.inspection = inspection;
    this.boundedColumns = Range.boundedColumns(table);
    Map<Integer, PartitionSpec> specs = table.specs();
    for (DeleteFile file : deletes) {
      Delete delete =
          new Delete(file.copyWithoutStats(), inspection.boundsOf(file, boundedColumns));
      PartitionSpec spec = requireNonNull(specs.get(file.specId()));
      String dataFile = ContentFileUtil.referencedDataFileLocation(file);
      if (dataFile != null) {
        byDataFile.computeIfAbsent(dataFile, location -> new ArrayList<>()).add(delete);
      } else if (isEquality(file) && spec.isUnpartitioned()) {
        global.add(delete);
      } else if (isEquality(file) && !TableView.hasColumns(spec.schema(), spec)) {
        throw ErrorCode.UNSUPPORTED_TABLE.because(
            "the equality delete %s is partitioned by a column that none of its schemas has."
                .formatted(file.location()));
      } else {
        byPartition.computeIfAbsent(Partition.of(file), partition -> new ArrayList<>()).add(delete);
      }
    }
  }

  List<DeleteFile> of(ListedFile file) {
    List<Delete> inScope = new ArrayList<>(global);
    inScope.addAll(byPartition.getOrDefault(Partition.of(file.entry()), List.of()));
    inScope.addAll(byDataFile.getOrDefault(file.location(), List.of()));
    if (inScope.isEmpty()) {
      return List.of();
    }
    long sequence = requireNonNull(file.sequence());
    Map<Integer, Range> bounds = inspection.boundsOf(file.entry(), boundedColumns);
    List<DeleteFile> applied =
        inScope.stream()
            .filter(delete -> applies(delete, sequence, bounds))
            .map(Delete::file)
            .toList();
    // A vector holds all that the file's position deletes did.
    return applied.stream().anyMatch(ContentFileUtil::isDV)
        ? applied.stream()
            .filter(delete -> isEquality(delete) || ContentFileUtil.isDV(delete))
            .toList()
        : applied;
  }

  private static boolean applies(Delete delete, long sequence, Map<Integer, Range> bounds) {
    DeleteFile file = delete.file();
    return isEquality(file)
        ? sequence < file.dataSequenceNumber()
            && Range.mayShareKey(bounds, delete.bounds(), keyOf(file))
        : sequence <= file.dataSequenceNumber();
  }

  static boolean isEquality(DeleteFile file) {
    return file.content() == FileContent.EQUALITY_DELETES;
  }

  static Set<Integer> keyOf(DeleteFile file) {
    return Set.copyOf(requireNonNullElse(file.equalityFieldIds(), List.of()));
  }
}
