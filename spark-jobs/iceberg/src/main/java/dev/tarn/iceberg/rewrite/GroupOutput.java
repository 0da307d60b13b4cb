package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** The new files of a group, and the rows that were counted in each of its selections. */
public record GroupOutput(FileGroup group, List<ListedFile> files, List<Tally> tallies) {
  /** The rows that were read from a file, and how many of them were left out. */
  public record Tally(long read, long removed) implements Serializable {
    public Tally plus(Tally other) {
      return new Tally(read + other.read, removed + other.removed);
    }
  }

  public static List<ListedFile> filesOf(List<GroupOutput> outputs) {
    return outputs.stream().flatMap(output -> output.files().stream()).toList();
  }

  /** A copy that still holds its deleted rows needs a delete file. */
  Stream<RowSelection> deletedRows() {
    RoaringBitmap removed = group.selections().get(0).removed();
    return group.keepsLostRows() && !removed.isEmpty()
        ? Stream.of(RowSelection.ofTarget(files.get(0), removed))
        : Stream.empty();
  }

  public Ledger.Rewrite toRewrite() {
    return new Ledger.Rewrite(group.standsFor(), Listed.locationsOf(files));
  }
}
