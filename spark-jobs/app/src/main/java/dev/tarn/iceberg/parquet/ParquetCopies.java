package dev.tarn.iceberg.parquet;

import dev.tarn.iceberg.lake.DeletedRows;
import dev.tarn.iceberg.lake.FileSlice;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.Storage;
import dev.tarn.iceberg.lake.TableView;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.spark.SparkWriteConf;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/** Rewrites Parquet files that need only lose rows. Their values never become Spark rows. */
public final class ParquetCopies {
  private ParquetCopies() {}

  /**
   * What became of a slice.
   *
   * @param done false if the file must change in other ways too, and nothing was written
   * @param file null if the slice has no live row
   */
  public record Copy(boolean done, @Nullable DataFile file) implements Serializable {}

  /** Copies the slices that are in the table's format, partition spec and sort order. */
  public static List<Copy> of(
      StagedFiles staged, TableView view, List<FileSlice> slices, long maxBytes) {
    SparkWriteConf conf = staged.writeConf(view);
    Predicate<FileSlice> suits =
        slice ->
            conf.dataFileFormat() == FileFormat.PARQUET
                && slice.length() <= maxBytes
                && keepsLayout(slice.file(), view.metadata());
    CollectionAccumulator<String> written = staged.spark().sparkContext().collectionAccumulator();
    FileCopy work =
        new FileCopy(
            DeletedRows.of(view.metadata(), slices),
            new HashMap<>(conf.writeProperties()),
            written);
    try {
      Iterator<Copy> copies =
          staged
              .workers()
              .map(view, slices.stream().filter(suits).toList(), FileSlice::length, work)
              .iterator();
      return slices.stream()
          .map(slice -> suits.test(slice) ? copies.next() : new Copy(false, null))
          .toList();
    } catch (Exception e) {
      Storage.delete(written.value(), view.io());
      throw e;
    }
  }

  // A file with no field ids is given them by position here, and by name in a table that has a
  // mapping.
  private static boolean keepsLayout(DataFile file, TableMetadata table) {
    return file.format() == FileFormat.PARQUET
        && !table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)
        && file.specId() == table.defaultSpecId()
        && (table.sortOrder().isUnsorted()
            || Objects.equals(file.sortOrderId(), table.defaultSortOrderId()));
  }
}
