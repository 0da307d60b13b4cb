package dev.tarn.iceberg.rewrite;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.iceberg.rewrite.GroupOutput.Tally;
import dev.tarn.iceberg.table.files.ListedFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * Describes a copy that is whole, so that another run can list it.
 *
 * @param key a digest of everything that the copy's content depends on
 */
public record Receipt(
    String key,
    String location,
    FileFormat format,
    long bytes,
    long rows,
    @Nullable Map<Integer, Long> columnSizes,
    @Nullable Map<Integer, Long> valueCounts,
    @Nullable Map<Integer, Long> nullCounts,
    @Nullable Map<Integer, Long> nanCounts,
    @Nullable Map<Integer, ByteBuffer> lowerBounds,
    @Nullable Map<Integer, ByteBuffer> upperBounds,
    @Nullable List<Long> splitOffsets,
    List<Tally> tallies) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Receipt of(String key, CopyTask.Done done) {
    DataFile file = requireNonNull(done.file());
    return new Receipt(
        key,
        file.location(),
        file.format(),
        file.fileSizeInBytes(),
        file.recordCount(),
        file.columnSizes(),
        file.valueCounts(),
        file.nullValueCounts(),
        file.nanValueCounts(),
        file.lowerBounds(),
        file.upperBounds(),
        file.splitOffsets(),
        done.tallies());
  }

  public static Receipt parse(String json) {
    try {
      return JSON.readValue(json, Receipt.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns one line. */
  public String toJson() {
    try {
      return JSON.writeValueAsString(this);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  CopyTask.Done asCopyOf(ListedFile original) {
    Metrics metrics =
        new Metrics(
            rows, columnSizes, valueCounts, nullCounts, nanCounts, lowerBounds, upperBounds);
    DataFile file =
        original
            .sibling(location, format)
            .withFileSizeInBytes(bytes)
            .withMetrics(metrics)
            .withSplitOffsets(splitOffsets)
            .build();
    return new CopyTask.Done(file, tallies);
  }
}
