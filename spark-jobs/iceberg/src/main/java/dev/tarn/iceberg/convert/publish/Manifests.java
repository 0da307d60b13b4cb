package dev.tarn.iceberg.convert.publish;

import dev.tarn.iceberg.convert.cow.CowFiles;
import dev.tarn.iceberg.convert.publish.ManifestDiff.Kind;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Writes the manifests of a new CoW snapshot, and sums up how it differs from its parent. */
final class Manifests {
  private final CowFiles listed;

  private final FileAdopter adopter;
  private final SnapshotSummary.Builder changes = SnapshotSummary.builder();
  private final ManifestDiff<ListedFile, DataFile> data;
  private final ManifestDiff<ListedDelete, DeleteFile> deletes;

  Manifests(CowFiles listed, TableMetadata defined, long snapshotId, Supplier<OutputFile> newFile) {
    this.listed = listed;

    this.adopter = new FileAdopter(defined);
    int format = defined.formatVersion();
    Kind<ListedFile, DataFile> ofData =
        new Kind<>(
            manifest -> Listed.only(ListedFile.class, listed.in(manifest)),
            adopter::adopt,
            (spec, file) -> ManifestFiles.write(format, spec, file, snapshotId));
    Kind<ListedDelete, DeleteFile> ofDeletes =
        new Kind<>(
            manifest -> Listed.only(ListedDelete.class, listed.in(manifest)),
            (file, firstRowId) -> adopter.adopt(file),
            (spec, file) -> ManifestFiles.writeDeleteManifest(format, spec, file, snapshotId));
    this.data = new ManifestDiff<>(ofData, adopter, changes, newFile);
    this.deletes = new ManifestDiff<>(ofDeletes, adopter, changes, newFile);
  }

  /** Returns all of the snapshot's manifests, including the parent's that did not change. */
  List<ManifestFile> write(
      @Nullable Snapshot parent, SnapshotContent content, boolean dropsDeleted) {
    FileIO io = listed.draft().io();
    if (parent != null) {
      listed.read(parent);
    }
    List<ManifestFile> manifests =
        data.apply(
            parent == null ? List.of() : parent.dataManifests(io), content.files(), dropsDeleted);
    manifests.addAll(
        deletes.apply(
            parent == null ? List.of() : parent.deleteManifests(io),
            content.deletes(),
            dropsDeleted));
    return manifests;
  }

  /** The table's metadata, with every spec that the manifests use. */
  TableMetadata metadata() {
    return adopter.metadata();
  }

  /** The data files and delete files that the parent does not list. */
  List<Listed> added() {
    return Stream.<Listed>concat(data.added().stream(), deletes.added().stream()).toList();
  }

  /** Whether the snapshot only adds data files. */
  boolean isPlainAppend() {
    return data.isPlainAppend() && !deletes.hasChanged();
  }

  /** The counts of added and deleted files, and the totals. */
  Map<String, String> summary(SnapshotContent content) {
    Map<String, String> summary = new LinkedHashMap<>(changes.build());
    BiConsumer<String, Number> put = (name, total) -> summary.put(name, total.toString());
    put.accept(SnapshotSummary.TOTAL_RECORDS_PROP, Listed.rowsOf(content.files()));
    put.accept(
        SnapshotSummary.TOTAL_FILE_SIZE_PROP,
        Listed.bytesOf(content.files()) + Listed.bytesOf(content.deletes()));
    put.accept(SnapshotSummary.TOTAL_DATA_FILES_PROP, content.files().size());
    put.accept(SnapshotSummary.TOTAL_DELETE_FILES_PROP, content.deletes().size());
    put.accept(SnapshotSummary.TOTAL_POS_DELETES_PROP, Listed.rowsOf(content.deletes()));
    put.accept(SnapshotSummary.TOTAL_EQ_DELETES_PROP, 0);
    return summary;
  }
}
