package dev.tarn.iceberg.files;

import dev.tarn.iceberg.errors.TableFailure;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.orc.ORC;
import org.apache.iceberg.orc.OrcMetrics;
import org.apache.iceberg.shaded.org.apache.parquet.ParquetReadOptions;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.iceberg.shaded.org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What a file says of itself.
 *
 * @param boundsHold false if it has a value outside the bounds of its manifest entry
 */
public record Footer(long rows, long bytes, boolean boundsHold) implements Serializable {
  private static final ParquetReadOptions OPTIONS =
      ParquetReadOptions.builder(new PlainParquetConfiguration()).build();

  /** Reads the footer, and holds it against the entry's bounds for these columns. */
  public static Footer read(FileIO io, ContentFile<?> entry, Map<Integer, Type> columns) {
    try {
      InputFile file = io.newInputFile(entry.location());
      Map<Integer, Range> claimed = Range.of(entry, columns);
      return switch (entry.format()) {
        case PARQUET -> ofParquet(file, claimed);
        case ORC -> ofOrc(file, claimed, columns);
        case AVRO -> new Footer(Avro.rowCount(file), file.getLength(), true);
        case PUFFIN ->
            new Footer(
                PositionDeletes.readVector(io, (DeleteFile) entry).getLongCardinality(),
                entry.fileSizeInBytes(),
                true);
        case METADATA ->
            throw new UnsupportedOperationException(entry.location() + " holds no rows");
      };
    } catch (IOException | RuntimeException e) {
      throw TableFailure.inFile(entry.location(), e);
    }
  }

  /** How the entry differs from this, or null if it is right. */
  public @Nullable String faultOf(ContentFile<?> entry) {
    if (rows != entry.recordCount()) {
      return "says %d rows, and the file has %d".formatted(entry.recordCount(), rows);
    }
    if (bytes != entry.fileSizeInBytes()) {
      return "says %d bytes, and the file has %d".formatted(entry.fileSizeInBytes(), bytes);
    }
    return boundsHold ? null : "has bounds that leave out values of the file";
  }

  private static Footer ofOrc(
      InputFile file, Map<Integer, Range> claimed, Map<Integer, Type> columns) {
    Metrics metrics = OrcMetrics.fromInputFile(file);
    Map<Integer, Range> actual =
        Range.of(metrics.lowerBounds(), metrics.upperBounds(), metrics.nullValueCounts(), columns);
    // These strings are cut short, so an entry may rightly be narrower.
    actual.keySet().removeIf(id -> Types.StringType.get().equals(columns.get(id)));
    boolean boundsHold =
        actual.entrySet().stream()
            .allMatch(
                column ->
                    claimed
                        .getOrDefault(column.getKey(), column.getValue())
                        .covers(column.getValue()));
    return new Footer(metrics.recordCount(), file.getLength(), boundsHold);
  }

  private static Footer ofParquet(InputFile file, Map<Integer, Range> claimed) throws IOException {
    ParquetFile parquet = new ParquetFile(file);
    ParquetMetadata footer;
    try (DelegatingSeekableInputStream stream = parquet.newStream()) {
      footer = ParquetFileReader.readFooter(parquet, OPTIONS, stream);
    }
    long rows = 0;
    boolean boundsHold = true;
    for (BlockMetaData rowGroup : footer.getBlocks()) {
      rows += rowGroup.getRowCount();
      for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
        PrimitiveType type = chunk.getPrimitiveType();
        Range range = type.getId() == null ? null : claimed.get(type.getId().intValue());
        boundsHold &= range == null || covers(range, chunk.getStatistics());
      }
    }
    return new Footer(rows, file.getLength(), boundsHold);
  }

  private static boolean covers(Range range, Statistics<?> chunk) {
    if (chunk.getNumNulls() > 0 && !range.mayHoldNull()) {
      return false;
    }
    if (!chunk.hasNonNullValue()) {
      return true;
    }
    return chunk.genericGetMin() instanceof Number least
        ? range.holds(least.longValue())
            && range.holds(((Number) chunk.genericGetMax()).longValue())
        : range.holds(chunk.getMinBytes()) && range.holds(chunk.getMaxBytes());
  }

  /** Iceberg's own adapter is not public. */
  private record ParquetFile(InputFile file)
      implements org.apache.iceberg.shaded.org.apache.parquet.io.InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public DelegatingSeekableInputStream newStream() {
      SeekableInputStream stream = file.newStream();
      return new DelegatingSeekableInputStream(stream) {
        @Override
        public long getPos() throws IOException {
          return stream.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          stream.seek(position);
        }
      };
    }

    @Override
    public String toString() {
      return file.location();
    }
  }
}
