package dev.tarn.iceberg.erase.files;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.files.ManifestEntries;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.upkeep.expiry.MarkerCommit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.TableMetadata;

/**
 * Commits a snapshot with the same files as the current one, whose manifests have no entry that is
 * marked as deleted. Such an entry keeps its file's bounds and partition values.
 */
public final class ManifestScrub {
  private ManifestScrub() {}

  public static void run(LakeCatalog catalog, LoadedTable source) {
    MarkerCommit.run(
        catalog,
        source,
        (now, draft) -> {
          Set<ManifestFile> mixed = new HashSet<>();
          List<ManifestFile> emptied = new ArrayList<>();
          for (ManifestFile manifest : requireNonNull(now.head()).allManifests(now.io())) {
            if (!manifest.hasAddedFiles() && !manifest.hasExistingFiles()) {
              emptied.add(manifest);
            } else if (manifest.hasDeletedFiles() && canBeRewritten(manifest, now.metadata())) {
              mixed.add(manifest);
            }
          }
          if (!mixed.isEmpty() || !emptied.isEmpty()) {
            RewriteManifests rewrite =
                draft.rewriteManifests().clusterBy(file -> 0).rewriteIf(mixed::contains);
            emptied.forEach(rewrite::deleteManifest);
            // Iceberg itself rewrites only the manifests of data files.
            mixed.stream()
                .filter(manifest -> manifest.content() == ManifestContent.DELETES)
                .forEach(
                    manifest ->
                        rewrite.deleteManifest(manifest).addManifest(liveDeletesOf(manifest, now)));
            rewrite.set(SourceTables.UPKEEP_MARK, "true").commit();
          }
        });
  }

  /** Iceberg would lose the partition values of a dropped column, which deletes may still need. */
  private static boolean canBeRewritten(ManifestFile manifest, TableMetadata table) {
    return TableView.hasColumns(table.schema(), table.spec(manifest.partitionSpecId()));
  }

  private static ManifestFile liveDeletesOf(ManifestFile manifest, LoadedTable table) {
    TableMetadata metadata = table.metadata();
    String location = MarkerCommit.metadataFile(table, UUID.randomUUID() + "-m0.avro");
    ManifestWriter<DeleteFile> writer =
        ManifestFiles.writeDeleteManifest(
            metadata.formatVersion(),
            metadata.spec(manifest.partitionSpecId()),
            table.io().newOutputFile(location),
            null);
    try (writer) {
      for (DeleteFile file :
          ManifestEntries.deleteFiles(manifest, table.io(), metadata.specsById())) {
        writer.existing(
            file, manifest.snapshotId(), file.dataSequenceNumber(), file.fileSequenceNumber());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toManifestFile();
  }
}
