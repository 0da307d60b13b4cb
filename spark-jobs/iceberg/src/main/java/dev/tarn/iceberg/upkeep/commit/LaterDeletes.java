package dev.tarn.iceberg.upkeep.commit;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.DeletionVectors;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.rows.PositionDeletes;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the rows that were deleted by position after a run read the table. It reads the new delete
 * files. Iceberg's own check assumes that one which names several data files hits its whole
 * partition, and so fails beside a stream that deletes only from the files of the same commit.
 */
final class LaterDeletes {

  private final Resolution read;

  /** By delete file, the positions that it adds to those of each data file that was read. */
  private final Map<String, Map<String, RoaringBitmap>> known = new ConcurrentHashMap<>();

  LaterDeletes(Resolution read) {
    this.read = read;
  }

  /** Returns the further rows of those of the files that have lost any. */
  Map<String, RoaringBitmap> of(Map<String, ListedFile> files, LiveFiles live, LoadedTable table) {
    Set<Partition> partitions =
        files.values().stream().map(Partition::of).collect(Collectors.toSet());
    List<ListedDelete> later =
        live.deletes().stream()
            .filter(delete -> !delete.isEquality() && read.applied(delete) == null)
            .filter(
                delete ->
                    files.containsKey(String.valueOf(delete.dataFile()))
                        || (!delete.isVector() && partitions.contains(Partition.of(delete))))
            .toList();
    Iterator<Map<String, RoaringBitmap>> contents =
        TableFiles.mapInParallel(
                later,
                delete -> known.computeIfAbsent(delete.id(), id -> furtherRows(delete, table)))
            .iterator();
    Map<String, RoaringBitmap> further = new HashMap<>();
    for (ListedDelete delete : later) {
      contents
          .next()
          .forEach(
              (location, positions) -> {
                ListedFile file = files.get(location);
                if (file != null
                    && requireNonNull(file.sequence()) <= requireNonNull(delete.sequence())) {
                  further.computeIfAbsent(location, absent -> new RoaringBitmap()).or(positions);
                }
              });
    }
    return further;
  }

  private Map<String, RoaringBitmap> furtherRows(ListedDelete delete, LoadedTable table) {
    Map<String, RoaringBitmap> named =
        delete.isVector()
            ? Map.of(
                requireNonNull(delete.dataFile()), DeletionVectors.read(table.io(), delete.entry()))
            : PositionDeletes.read(
                table.view().asTable(), delete.location(), delete.entry().format());
    Map<String, RoaringBitmap> further = new HashMap<>();
    named.forEach(
        (location, positions) -> {
          SourceFile file = read.files().get(location);
          if (file != null) {
            positions.andNot(file.removed());
            positions.remove(file.file().rows(), 1L << Integer.SIZE);
            if (!positions.isEmpty()) {
              further.put(location, positions);
            }
          }
        });
    return further;
  }
}
