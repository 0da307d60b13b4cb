package dev.tarn.iceberg.table.files;

import com.google.common.collect.Sets;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/**
 * The manifest entry of a data file, committed or not.
 *
 * @param sorted whether its rows are in the table's current sort order
 */
public record ListedFile(
    DataFile entry, PartitionSpec spec, @Nullable Long sequence, boolean sorted)
    implements Listed, Serializable {

  /** Returns a value that is equal for the files of one partition, even across tables. */
  public Map<PartitionField, @Nullable Object> partition() {
    Map<PartitionField, @Nullable Object> values = new HashMap<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      if (!spec.fields().get(i).transform().isVoid()) {
        values.put(spec.fields().get(i), entry.partition().get(i, Object.class));
      }
    }
    return values;
  }

  public ListedFile withoutStatistics() {
    return new ListedFile(entry.copyWithoutStats(), spec, sequence, sorted);
  }

  @Override
  public ListedFile withoutStatisticsOf(Set<Integer> fields) {
    return new ListedFile(
        entry.copyWithStats(Sets.difference(describedFields(), fields)), spec, sequence, sorted);
  }

  /** Takes the row count and size from the footer, and drops statistics, which may be wrong too. */
  public ListedFile correctedBy(Footer footer) {
    return with(
        copy()
            .withFileSizeInBytes(footer.bytes())
            .withMetrics(new Metrics(footer.rows(), null, null, null, null))
            .withSplitOffsets(null));
  }

  /** Returns the entry for a byte-for-byte copy at that location. */
  public ListedFile at(String location) {
    return with(copy().withPath(location));
  }

  public ListedFile withLineage(@Nullable Long firstRowId, @Nullable Long sequence) {
    return new ListedFile(copy().withFirstRowId(firstRowId).build(), spec, sequence, sorted);
  }

  /** Starts the entry of a new file in the same partition. */
  public DataFiles.Builder sibling(String location, FileFormat format) {
    return DataFiles.builder(spec)
        .withFormat(format)
        .withPath(location)
        .withPartition(entry.partition());
  }

  /** The failure of a table that lists this file more than once. */
  public TableFailure listedTwice() {
    return ErrorCode.UNSUPPORTED_TABLE.because(
        ("it lists the data file %s twice, so its rows are undefined. Compaction does not mend that. Roll it back"
                + " to before the second append, or overwrite it with one row for each _file and _pos.")
            .formatted(location()));
  }

  private DataFiles.Builder copy() {
    return DataFiles.builder(spec).copy(entry);
  }

  private ListedFile with(DataFiles.Builder changed) {
    return new ListedFile(changed.build(), spec, sequence, sorted);
  }
}
