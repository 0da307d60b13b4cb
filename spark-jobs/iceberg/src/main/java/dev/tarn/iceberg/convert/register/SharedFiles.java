package dev.tarn.iceberg.convert.register;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.TagSupport;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.ManifestEntries;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Checks, without writing anything, that a CoW table can share its source's files. */
final class SharedFiles {
  static final String USE_MIRROR = "Use the MIRROR method, which only reads the source.";

  private SharedFiles() {}

  static void requireWorkable(CowTable cow, boolean unchanged) {
    TagSupport.requireForPins(cow.source());
    String obstacle = SourceChanges.commitObstacle(cow.source().metadata());
    if (obstacle != null) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(obstacle + " " + USE_MIRROR);
    }
    Snapshot head = cow.source().head();
    if (head == null) {
      return;
    }
    // Finding a data file would take a third of an idle sync's time, so it is skipped if possible.
    boolean workedBefore = cow.lastMarker() != null && reaches(cow, head.manifestListLocation());
    if (!(unchanged && workedBefore)) {
      FileIO io = cow.source().io();
      ManifestEntries.manifestsOf(head, ManifestContent.DATA, io).stream()
          .filter(
              manifest -> !workedBefore || Objects.equals(manifest.snapshotId(), head.snapshotId()))
          .flatMap(manifest -> TableFiles.liveLocations(List.of(manifest), io).stream())
          .findFirst()
          .ifPresent(file -> requireReadable(cow, file));
    }
  }

  private static boolean reaches(CowTable cow, @Nullable String file) {
    try {
      return file != null && cow.io().newInputFile(file).exists();
    } catch (RuntimeException e) {
      return false;
    }
  }

  /** Opens one of the source's data files as a reader of the CoW table would. */
  private static void requireReadable(CowTable cow, String file) {
    try {
      open(file, cow.io());
    } catch (TableFailure failure) {
      if (failure.code().isRetryable() || failure.code() == ErrorCode.MISSING_JAR) {
        throw failure;
      }
      // If the source cannot open it either, the CoW table's credentials are not the cause.
      open(file, cow.source().io());
      throw ErrorCode.FILES_UNREADABLE.because(
          "%s cannot open the source's file %s (%s). If the catalog vends credentials per table, use the MIRROR method."
              .formatted(cow.name(), file, failure.getMessage()));
    }
  }

  private static void open(String file, FileIO io) {
    try (InputStream content = io.newInputFile(file).newStream()) {
      if (content.read() < 0) {
        throw ErrorCode.FILES_UNREADABLE.because("the file " + file + " is empty.");
      }
    } catch (IOException | RuntimeException e) {
      throw TableFailure.of(e);
    }
  }
}
