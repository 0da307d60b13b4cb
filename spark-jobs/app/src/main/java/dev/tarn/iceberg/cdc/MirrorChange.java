package dev.tarn.iceberg.cdc;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * What the mirror is to become.
 *
 * @param kept the mirror's files that stay
 * @param rows what to write beside them, or null for nothing
 * @param rewritten the mirror's files that are replaced or, for a full copy, the source's files
 * @param read the source files that the new rows come from
 */
record MirrorChange(
    List<DataFile> kept,
    @Nullable Dataset<Row> rows,
    List<FileScanTask> rewritten,
    List<FileScanTask> read,
    long rowsUpserted,
    long rowsDeleted) {}
