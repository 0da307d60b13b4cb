package dev.tarn.iceberg.register;

import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.lake.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * What the last sync left for this one.
 *
 * @param outputs by location, its rewritten files that the source still holds on a side snapshot
 */
record EarlierWork(Ledger ledger, Map<String, DataFile> outputs) {
  static EarlierWork of(CowTable base) {
    SyncMarker marker = SyncMarker.of(base.lastPublished());
    if (marker == null || marker.ledger() == null || !base.copiesStillMatch()) {
      return new EarlierWork(Ledger.EMPTY, Map.of());
    }
    TableMetadata source = base.source().metadata();
    FileIO io = base.source().io();
    List<Snapshot> sides =
        marker.pins().stream()
            .map(source::ref)
            .filter(Objects::nonNull)
            .map(tag -> source.snapshot(tag.snapshotId()))
            .filter(SideSnapshots::isSide)
            .toList();
    Map<String, DataFile> outputs = new HashMap<>();
    for (ManifestFile manifest : SideSnapshots.manifestsOfRewrites(sides, io)) {
      for (DataFile file : Storage.dataFiles(manifest, io, source.specsById())) {
        // Its rows carry their own lineage; each side snapshot gives the file other numbers.
        outputs.put(
            file.location(),
            DataFiles.builder(source.spec(file.specId())).copy(file).withFirstRowId(null).build());
      }
    }
    return new EarlierWork(Ledger.read(marker.ledger(), base.io()), outputs);
  }

  /** Old versions of Iceberg's expiry delete a file that was added both on main and beside it. */
  EarlierWork withoutOutputs() {
    return new EarlierWork(new Ledger(ledger.files(), List.of()), Map.of());
  }
}
