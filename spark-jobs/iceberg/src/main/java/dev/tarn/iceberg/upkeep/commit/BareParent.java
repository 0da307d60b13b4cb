package dev.tarn.iceberg.upkeep.commit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a table's current snapshot while Iceberg builds the next, so that Iceberg does only
 * what it is told.
 *
 * <p>It has no history, so Iceberg checks for no conflict: {@link SourceCommits} has done that.
 *
 * <p>It also has an empty manifest with the sequence number 0. Iceberg drops each delete file that
 * is older than all the parent's remaining data files, and does not count the files that the commit
 * adds. Those keep an old sequence number, so it would drop deletes that were committed during the
 * rewrite, and their rows would come back. The new snapshot does not list an empty manifest.
 */
record BareParent(Snapshot head, TableMetadata table, ManifestFile oldest, long timestampMillis)
    implements Snapshot {

  private static final int MIN_SEQUENCE_NUMBER =
      ManifestFile.schema().columns().indexOf(ManifestFile.MIN_SEQUENCE_NUMBER);

  /** Returns the metadata with a stand-in for its current snapshot. It must never be committed. */
  static TableMetadata in(TableMetadata table) {
    Snapshot head = table.currentSnapshot();
    BareParent parent =
        new BareParent(head, table, emptyManifest(table), System.currentTimeMillis());
    return TableMetadata.buildFrom(table)
        .removeSnapshots(List.of(head.snapshotId()))
        .setBranchSnapshot(parent, SnapshotRef.MAIN_BRANCH)
        // Iceberg reuses a rewritten manifest in the next attempt only if it did not merge it.
        .setProperties(Map.of(TableProperties.MANIFEST_MERGE_ENABLED, "false"))
        .discardChanges()
        .build();
  }

  private static ManifestFile emptyManifest(TableMetadata table) {
    ManifestWriter<DataFile> writer =
        ManifestFiles.write(
            table.formatVersion(),
            table.spec(),
            new InMemoryOutputFile("empty.avro"),
            table.currentSnapshot().snapshotId());
    try {
      writer.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ManifestFile manifest = writer.toManifestFile();
    ((StructLike) manifest).set(MIN_SEQUENCE_NUMBER, 0L);
    return manifest;
  }

  @Override
  public List<ManifestFile> dataManifests(FileIO io) {
    return Stream.concat(head.dataManifests(io).stream(), Stream.of(oldest)).toList();
  }

  @Override
  public List<ManifestFile> deleteManifests(FileIO io) {
    return head.deleteManifests(io);
  }

  @Override
  public List<ManifestFile> allManifests(FileIO io) {
    return head.allManifests(io);
  }

  @Override
  public long snapshotId() {
    return head.snapshotId();
  }

  @Override
  public @Nullable Long parentId() {
    return null;
  }

  @Override
  public long sequenceNumber() {
    return table.lastSequenceNumber();
  }

  @Override
  public Long firstRowId() {
    return table.nextRowId();
  }

  @Override
  public Long addedRows() {
    return 0L;
  }

  @Override
  public String operation() {
    return DataOperations.APPEND;
  }

  @Override
  public Map<String, String> summary() {
    return head.summary();
  }

  @Override
  public String manifestListLocation() {
    return head.manifestListLocation();
  }

  @Override
  public Iterable<DataFile> addedDataFiles(FileIO io) {
    return List.of();
  }

  @Override
  public Iterable<DataFile> removedDataFiles(FileIO io) {
    return List.of();
  }
}
