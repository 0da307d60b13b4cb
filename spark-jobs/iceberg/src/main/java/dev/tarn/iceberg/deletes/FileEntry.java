package dev.tarn.iceberg.deletes;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.Range;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * A manifest entry, reduced to what resolving needs and corrected by the file's footer. The ledger
 * stores it.
 *
 * @param partition each value in Iceberg's binary form, as Base64
 * @param bounds of key columns, if the footer confirmed them
 * @param inspected a fingerprint of the whole entry, or null if its file contradicts it
 * @param key the field ids that an equality delete matches on, ascending
 * @param dataFile the one that a position delete applies to, if its entry says so
 * @param offset where a deletion vector starts
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record FileEntry(
    String location,
    FileContent content,
    FileFormat format,
    int specId,
    List<@Nullable String> partition,
    long rows,
    long bytes,
    long sequence,
    @Nullable Long firstRowId,
    @Nullable Integer sortOrderId,
    Map<Integer, Range> bounds,
    @Nullable String inspected,
    boolean boundsHold,
    List<Integer> key,
    @Nullable String dataFile,
    @Nullable Long offset)
    implements Serializable {

  /** Unique in the table, which a location is not: deletion vectors share a file. */
  String id() {
    return offset == null ? location : location + "#" + offset;
  }

  /** Changes if the entry would give a reader other lineage or partition values. */
  String fingerprint() {
    return bytes + " " + specId + " " + sequence + " " + firstRowId;
  }

  /** Whether it is a position delete for one of these data files, with no bounds of rows. */
  boolean namesOnlyOneOf(Set<String> dataFiles) {
    return dataFile != null && bounds.isEmpty() && dataFiles.contains(dataFile);
  }

  FileEntry with(long otherRows, Map<Integer, Range> otherBounds) {
    return new FileEntry(
        location,
        content,
        format,
        specId,
        partition,
        otherRows,
        bytes,
        sequence,
        firstRowId,
        sortOrderId,
        otherBounds,
        inspected,
        boundsHold,
        key,
        dataFile,
        offset);
  }

  static List<@Nullable String> partitionOf(ContentFile<?> file, PartitionSpec spec) {
    List<@Nullable String> values = new ArrayList<>();
    for (Types.NestedField field : spec.partitionType().fields()) {
      Object value = file.partition().get(values.size(), Object.class);
      values.add(
          value == null
              ? null
              : Base64.getEncoder()
                  .encodeToString(
                      ByteBuffers.toByteArray(Conversions.toByteBuffer(field.type(), value))));
    }
    return values;
  }

  /** Returns a data file without statistics. The builder must be for the same spec. */
  ListedFile asDataFile(PartitionSpec spec, DataFiles.Builder builder, int currentSortOrderId) {
    GenericRecord values = GenericRecord.create(spec.partitionType());
    for (int i = 0; i < partition.size(); i++) {
      String stored = partition.get(i);
      Object value =
          stored == null
              ? null
              : Conversions.fromByteBuffer(
                  spec.partitionType().fields().get(i).type(),
                  ByteBuffer.wrap(Base64.getDecoder().decode(stored)));
      values.set(i, value instanceof CharSequence text ? text.toString() : value);
    }
    return new ListedFile(
        describe(partition.isEmpty() ? builder : builder.withPartition(values)),
        spec,
        sequence,
        Objects.equals(sortOrderId, currentSortOrderId));
  }

  /** Describes a delete file as an unpartitioned data file, so that its rows can be read. */
  ListedFile asRows() {
    PartitionSpec none = PartitionSpec.unpartitioned();
    return new ListedFile(describe(DataFiles.builder(none)), none, sequence, false);
  }

  private DataFile describe(DataFiles.Builder builder) {
    return builder
        .withPath(location)
        .withFormat(format)
        .withFileSizeInBytes(bytes)
        .withRecordCount(rows)
        .withFirstRowId(firstRowId)
        .build();
  }
}
