package dev.tarn.iceberg.files;

import dev.tarn.iceberg.errors.TableFailure;
import dev.tarn.iceberg.tasks.TaskCache;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.ContentFileUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads position delete files and deletion vectors. A position past the end of every file is left
 * out.
 */
public final class PositionDeletes {
  private static final Schema COLUMNS =
      new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
  private static final int VECTOR_MAGIC = 0xD1D33964;
  private static final int BYTES_PER_KEY = 50;

  private PositionDeletes() {}

  /** The positions that a delete file or vector names in a data file. Others share the result. */
  public static RoaringBitmap read(
      Table table, TaskCache cache, DeleteFile delete, String dataFile) {
    if (ContentFileUtil.isDV(delete)) {
      return readVector(table.io(), delete);
    }
    return cache
        .get(
            List.of(PositionDeletes.class, delete.location()),
            () -> readFile(table, delete),
            files ->
                files.values().stream()
                    .mapToInt(positions -> positions.getSizeInBytes() / BYTES_PER_KEY + 4)
                    .sum())
        .getOrDefault(dataFile, new RoaringBitmap());
  }

  /** By data file, the positions that a position delete file names. */
  public static Map<String, RoaringBitmap> readFile(Table table, DeleteFile delete) {
    Map<String, RoaringBitmap> files = new HashMap<>();
    new RowReader(table, COLUMNS)
        .forEach(
            delete,
            row -> {
              long position = row.get(1, Long.class);
              if (position >= 0 && position <= Integer.MAX_VALUE) {
                files
                    .computeIfAbsent(row.get(0, String.class), file -> new RoaringBitmap())
                    .add((int) position);
              }
            });
    return files;
  }

  /** Iceberg's own reader refuses a vector whose manifest entry has the wrong count. */
  public static RoaringBitmap readVector(FileIO io, DeleteFile vector) {
    try (SeekableInputStream file = io.newInputFile(vector.location()).newStream()) {
      file.seek(vector.contentOffset());
      DataInputStream blob = new DataInputStream(file);
      ByteBuffer content = ByteBuffer.wrap(blob.readNBytes(blob.readInt()));
      CRC32 checksum = new CRC32();
      checksum.update(content.duplicate());
      if (blob.readInt() != (int) checksum.getValue() || content.getInt() != VECTOR_MAGIC) {
        throw new IllegalArgumentException(
            "it has no deletion vector at byte " + vector.contentOffset());
      }
      // A count of bitmaps follows, and each of them after the upper 32 bits of its positions.
      RoaringBitmap positions = new RoaringBitmap();
      if (content.getLong() != 0 && content.getInt() == 0) {
        positions.deserialize(content);
      }
      return positions;
    } catch (IOException | RuntimeException e) {
      throw TableFailure.inFile(vector.location(), e);
    }
  }
}
