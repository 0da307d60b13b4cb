package dev.tarn.iceberg;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.cow.Ownership;
import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.RowText;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.Storage;
import dev.tarn.iceberg.lake.TableFailure;
import dev.tarn.iceberg.lake.TableView;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.sql.Row;

/** What is checked before a sync and after it. */
final class Checks {
  private static final int NEWEST_FORMAT = 3;

  private Checks() {}

  static void requireConvertible(LoadedTable source) {
    if (Ownership.isTarns(source)) {
      throw ErrorCode.UNSUPPORTED_TABLE.because("it is itself a CoW table that Tarn made.");
    }
    if (source.metadata().formatVersion() > NEWEST_FORMAT) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "it has format version %d, and Tarn knows 1 to %d."
              .formatted(source.metadata().formatVersion(), NEWEST_FORMAT));
    }
    if (source.uuid().isEmpty()) {
      throw ErrorCode.UNSUPPORTED_TABLE.because("it has no uuid. Any commit to it adds one.");
    }
    if (source.metadata().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw ErrorCode.UNSUPPORTED_TABLE.because("it is encrypted, and its CoW table would not be.");
    }
  }

  /** Opens one of the source's data files as a reader of the CoW table would. */
  static void requireReadable(TableName cow, FileIO io, Snapshot snapshot) {
    Optional<String> file =
        snapshot.dataManifests(io).stream()
            .flatMap(manifest -> Storage.liveLocations(List.of(manifest), io).stream())
            .findFirst();
    if (file.isEmpty()) {
      return;
    }
    try (InputStream content = io.newInputFile(file.get()).newStream()) {
      if (content.read() < 0) {
        throw new IOException("the file is empty");
      }
    } catch (IOException | RuntimeException e) {
      TableFailure failure = TableFailure.of(e);
      if (failure.code().isPassing() && !(e instanceof NotFoundException)) {
        throw failure;
      }
      throw ErrorCode.FILES_UNREADABLE.because(
          ("%s lists %s but cannot open it (%s). If the catalog vends credentials per table,"
                  + " drop the CoW table and use the CDC method.")
              .formatted(cow, file.get(), failure.getMessage()));
    }
  }

  static void requireSameRows(
      StagedFiles staged, TableView source, TableView cow, long cowSnapshotId) {
    Row expected = checksum(staged, source, source.files().values());
    Row actual = checksum(staged, cow, cow.filesAt(cowSnapshotId).values());
    if (!expected.equals(actual)) {
      throw ErrorCode.VERIFY_FAILED.because(
          ("the source has %s rows with checksum %s, and %s has %s rows with checksum %s."
                  + " Drop the CoW table and sync again.")
              .formatted(
                  expected.get(0), expected.get(1), cow.name(), actual.get(0), actual.get(1)));
    }
  }

  private static Row checksum(StagedFiles staged, TableView table, Collection<FileScanTask> files) {
    return staged
        .read(table, files)
        .select(xxhash64(RowText.of(table.metadata().schema())).cast("decimal(20,0)").as("hash"))
        .agg(count("*"), sum("hash"))
        .first();
  }
}
