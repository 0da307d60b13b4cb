package dev.tarn.iceberg.publish;

import dev.tarn.iceberg.cow.CowLayout;
import dev.tarn.iceberg.files.ListedFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;

/** Describes data files by the CoW table's spec and sort order ids, adding the specs it lacks. */
final class FileAdopter {
  private final Map<PartitionSpec, PartitionSpec> adoptedSpecs = new HashMap<>();
  private TableMetadata cow;

  FileAdopter(TableMetadata cow) {
    this.cow = cow;
  }

  /** The CoW table's metadata, with the spec of every adopted file. */
  TableMetadata metadata() {
    return cow;
  }

  /** Copies a file's entry, without its sequence numbers, from whichever table describes it. */
  DataFile adopt(ListedFile listed) {
    DataFile file = listed.entry();
    PartitionSpec from = listed.spec();
    PartitionSpec to = adoptedSpecs.computeIfAbsent(from, this::adoptSpec);
    PartitionData partition = new PartitionData(to.partitionType());
    for (int i = 0; i < to.fields().size(); i++) {
      int position = positionOf(to.fields().get(i), from.fields());
      partition.set(i, file.partition().get(position, to.javaClasses()[i]));
    }

    return DataFiles.builder(to)
        .withPath(file.location())
        .withFormat(file.format())
        .withPartition(partition)
        .withFileSizeInBytes(file.fileSizeInBytes())
        .withMetrics(
            new Metrics(
                file.recordCount(),
                file.columnSizes(),
                file.valueCounts(),
                file.nullValueCounts(),
                file.nanValueCounts(),
                file.lowerBounds(),
                file.upperBounds()))
        .withSplitOffsets(file.splitOffsets())
        .withEncryptionKeyMetadata(file.keyMetadata())
        .withSortOrder(listed.sorted() ? cow.sortOrder() : SortOrder.unsorted())
        .withFirstRowId(file.firstRowId())
        .build();
  }

  private PartitionSpec adoptSpec(PartitionSpec spec) {
    PartitionSpec live = CowLayout.liveFields(spec, cow.schema());
    cow = TableMetadata.buildFrom(cow).addPartitionSpec(live).build();
    return cow.specs().stream().filter(live::compatibleWith).findFirst().orElseThrow();
  }

  private static int positionOf(PartitionField wanted, List<PartitionField> fields) {
    return fields.stream().map(PartitionField::name).toList().indexOf(wanted.name());
  }
}
