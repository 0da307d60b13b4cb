package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.Range;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;

/**
 * Estimates from manifests alone what a {@link Resolution} would find. It assumes that each row of
 * a delete file removes one row, picked at random from the data files that it may apply to.
 */
public final class DeleteForecast {
  private final DeleteScopes scopes;
  private final IdentityHashMap<FileEntry, Reach> reaches = new IdentityHashMap<>();

  /**
   * The estimate for one data file.
   *
   * @param copyBytes the size of a copy of all its rows
   * @param touched whether any delete may apply to it
   * @param touchedByKey whether an equality delete may apply to it
   * @param chance the probability that it has lost a row
   * @param lost how many rows it has lost, if it has lost any
   */
  public record Loss(
      long rows,
      long bytes,
      long copyBytes,
      boolean touched,
      boolean touchedByKey,
      double chance,
      long lost) {}

  private record Sized(FileEntry entry, long copyBytes) {}

  /** Some deletes, and the rows of all data files that they may apply to. */
  private static final class Reach {
    final DeleteBundle deletes;
    long rows;

    Reach(DeleteBundle deletes) {
      this.deletes = deletes;
    }
  }

  private DeleteForecast(Map<Integer, PartitionSpec> specs, List<FileEntry> deletes) {
    DeleteBundle.of(deletes).forEach(bundle -> reaches.put(bundle.whole(), new Reach(bundle)));
    this.scopes = new DeleteScopes(specs, reaches.keySet().stream());
  }

  /** Returns an estimate per data file of the current snapshot, given that snapshot's deletes. */
  public static List<Loss> of(TableView table, List<ListedDelete> deletes) {
    return of(table, deletes, ListedFile::bytes);
  }

  /** The same, for copies whose size differs from their files'. */
  public static List<Loss> of(
      TableView table, List<ListedDelete> deletes, ToLongFunction<ListedFile> copyBytes) {
    Snapshot head = table.metadata().currentSnapshot();
    if (head == null) {
      return List.of();
    }
    Map<Integer, PartitionSpec> specs = table.specs();
    Map<Integer, Type> keys = keyColumns(table, deletes);
    List<Sized> files =
        TableFiles.flatMapInParallel(
            head.dataManifests(table.io()),
            manifest ->
                table.dataFiles(manifest, specs).stream()
                    .map(
                        file ->
                            new Sized(
                                FooterCheck.asClaimed(file, keys), copyBytes.applyAsLong(file)))
                    .toList());
    return new DeleteForecast(
            specs, deletes.stream().map(delete -> FooterCheck.asClaimed(delete, keys)).toList())
        .lossesOf(files);
  }

  private static Map<Integer, Type> keyColumns(TableView table, List<ListedDelete> deletes) {
    Set<Integer> ids = new HashSet<>();
    deletes.forEach(delete -> ids.addAll(FooterCheck.keyOf(delete.entry())));
    Map<Integer, Type> columns = Range.boundedColumns(table);
    columns.keySet().retainAll(ids);
    return columns;
  }

  private List<Loss> lossesOf(List<Sized> files) {
    files.forEach(
        file -> reaching(file.entry()).forEach(reach -> reach.rows += file.entry().rows()));
    return files.stream().map(file -> lossOf(file.entry(), file.copyBytes())).toList();
  }

  private List<Reach> reaching(FileEntry file) {
    return scopes.of(file).stream()
        .map(delete -> requireNonNull(reaches.get(delete.entry)))
        .filter(reach -> reach.deletes.reaches(file))
        .toList();
  }

  private Loss lossOf(FileEntry file, long copyBytes) {
    List<Reach> reaching = reaching(file);
    boolean byKey = false;
    double spared = 1;
    double expected = 0;
    for (Reach reach : reaching) {
      FileEntry deletes = reach.deletes.whole();
      double share = (double) file.rows() / (double) Math.max(1, reach.rows);
      byKey |= deletes.content() == FileContent.EQUALITY_DELETES;
      spared *= Math.pow(1 - share, (double) deletes.rows());
      expected += share * (double) deletes.rows();
    }
    double chance = 1 - spared;
    long lost = chance > 0 ? Math.min(file.rows(), Math.round(expected / chance)) : 0;
    return new Loss(file.rows(), file.bytes(), copyBytes, !reaching.isEmpty(), byKey, chance, lost);
  }
}
