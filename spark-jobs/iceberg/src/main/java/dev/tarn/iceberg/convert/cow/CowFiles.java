package dev.tarn.iceberg.convert.cow;

import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ManifestCache;
import dev.tarn.iceberg.table.files.TableView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** Reads the files that a CoW table's snapshots list. */
public final class CowFiles {
  private final CowTable cow;
  private final ManifestCache manifests = new ManifestCache();

  private final Map<Long, List<Listed>> bySnapshot = new HashMap<>();
  private @Nullable TableView draft;

  public CowFiles(CowTable cow) {
    this.cow = cow;
  }

  /** Returns the table with the schema, specs and properties that the next publish gives it. */
  public synchronized TableView draft() {
    if (draft == null) {
      draft = cow.draft();
    }
    return draft;
  }

  /** Reads its manifests many at a time, so that {@link #in} has them. */
  public void read(Snapshot snapshot) {
    of(snapshot);
  }

  /** Returns its data files and delete files. */
  public List<Listed> of(Snapshot snapshot) {
    return bySnapshot.computeIfAbsent(
        snapshot.snapshotId(),
        unread ->
            manifests.list(
                snapshot.allManifests(cow.io()).stream().filter(CowFiles::hasLiveFiles).toList(),
                draft(),
                draft().specs()));
  }

  public List<? extends Listed> in(ManifestFile manifest) {
    return hasLiveFiles(manifest)
        ? manifests.entriesOf(manifest, draft(), draft().specs())
        : List.of();
  }

  private static boolean hasLiveFiles(ManifestFile manifest) {
    return manifest.hasAddedFiles() || manifest.hasExistingFiles();
  }
}
