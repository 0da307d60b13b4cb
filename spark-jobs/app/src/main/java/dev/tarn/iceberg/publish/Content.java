package dev.tarn.iceberg.publish;

import dev.tarn.iceberg.catalog.LoadedTable;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.resolve.Ledger;
import dev.tarn.iceberg.resolve.Resolution;
import dev.tarn.iceberg.write.Output;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What the CoW table's next snapshot is to hold.
 *
 * @param source the source's metadata, whose sequence numbers and row ids the files use
 * @param sourceSnapshotId the snapshot whose rows they are
 * @param key the field ids of the key columns (CDC)
 */
public record Content(
    List<ListedFile> files,
    TableMetadata source,
    @Nullable Long sourceSnapshotId,
    Ledger ledger,
    SyncMarker.Pinning pins,
    String key) {

  /** The files that are kept and the ones that were written beside them. */
  public static Content of(
      LoadedTable source,
      Resolution resolved,
      List<ListedFile> kept,
      List<Ledger.Rewrite> reused,
      List<Output> outputs) {
    return new Content(
        Stream.concat(kept.stream(), Output.filesOf(outputs).stream()).toList(),
        source.metadata(),
        source.headId(),
        resolved.ledger(
            Stream.concat(reused.stream(), outputs.stream().map(Output::toRewrite)).toList()),
        SyncMarker.Pinning.of(),
        "");
  }

  public Content with(Ledger other, SyncMarker.Pinning pinning, String keyIds) {
    return new Content(files, source, sourceSnapshotId, other, pinning, keyIds);
  }
}
