package dev.tarn.iceberg.convert;

import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.CowVersion;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Decides whether a failed sync starts again, by comparing the tables with what it last saw. */
final class RestartPolicy {

  private final LakeCatalogs catalogs;
  private final TablePair pair;
  private @Nullable CowVersion lastSeen;
  private @Nullable CowTable lastBase;
  private boolean missedAFile;

  RestartPolicy(LakeCatalogs catalogs, TablePair pair) {
    this.catalogs = catalogs;
    this.pair = pair;
  }

  void recordCowTable(@Nullable LoadedTable cow) {
    lastSeen = CowVersion.of(cow);
  }

  void recordStart(CowTable base) {
    lastSeen = CowVersion.of(base);
    lastBase = base;
  }

  /** Whether the cause of the failure is gone, so that a new attempt may work. */
  boolean isCauseGone(TableFailure failure) {
    return failure.code() == ErrorCode.CONFLICT
        || wasOvertaken()
        || (failure.code() != ErrorCode.STORAGE_FULL && sourceWasExpired())
        || isFirstMissingFile(failure);
  }

  /** It may be one that a new attempt does without: a copy, or a file of the run's own. */
  private boolean isFirstMissingFile(TableFailure failure) {
    if (missedAFile || failure.code() != ErrorCode.FILE_MISSING) {
      return false;
    }
    missedAFile = true;
    return true;
  }

  /** Only other programs' changes use up the attempts, so a missing file is then their doing. */
  static TableFailure afterLastAttempt(TableFailure failure) {
    return failure.code() == ErrorCode.FILE_MISSING
        ? ErrorCode.CONFLICT.because(
            "other programs kept removing its files: " + failure.getMessage(), failure)
        : failure;
  }

  /**
   * Returns the CoW table whose old snapshots may free the full disk, or null after any other
   * failure.
   */
  @Nullable CowTable tableToTrim(TableFailure failure) {
    return failure.code() == ErrorCode.STORAGE_FULL && lastBase != null && lastBase.exists()
        ? lastBase
        : null;
  }

  /** A run that publishes first may delete this one's files, which can cause any failure. */
  private boolean wasOvertaken() {
    return lastSeen != null
        && !lastSeen.equals(
            CowVersion.of(catalogs.get(pair.target().catalog()).find(pair.target())));
  }

  /**
   * A mirror pins nothing, and another run may move a pin on. So the source's expiry can delete
   * files while they are read.
   */
  private boolean sourceWasExpired() {
    if (lastBase == null) {
      return false;
    }
    TableMetadata then = lastBase.source().metadata();
    TableMetadata now = catalogs.get(pair.source().catalog()).load(pair.source()).metadata();
    SyncMarker last = lastBase.method() == Method.CDC ? lastBase.lastMarker() : null;
    return Stream.concat(
            Stream.of(lastBase.source().headId(), last == null ? null : last.sourceSnapshotId()),
            lastBase.options().refs().tagsOf(then).values().stream())
        .anyMatch(id -> id != null && then.snapshot(id) != null && now.snapshot(id) == null);
  }

  /** Adds the folders to the message, because the error of a full disk names no file. */
  TableFailure withFoldersIfDiskIsFull(TableFailure failure) {
    if (failure.code() != ErrorCode.STORAGE_FULL || lastBase == null) {
      return failure;
    }
    String places =
        lastBase.files().folder()
            + (lastBase.method() == Method.REGISTER
                ? " and " + lastBase.source().metadata().location()
                : "");
    return ErrorCode.STORAGE_FULL.because(
        "a disk is full (%s). The sync writes to %s. Free some space, or give a lower retainCount to remove old snapshots."
            .formatted(failure.getMessage(), places),
        failure);
  }
}
