package dev.tarn.iceberg.deletes.index;

import com.google.common.collect.Iterators;
import dev.tarn.iceberg.deletes.keys.KeyCodes;
import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Writes a segment from data files and older segments. Their entries are shuffled to one task for
 * each part, so no task holds more than a part, however large the table is.
 */
final class SegmentBuild {
  /** Rows are numbered by an int. */
  static final long MAX_ROWS = Integer.MAX_VALUE;

  private static final int UNUSED = -1;

  private final List<IndexedFile> files = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private int rows;

  private sealed interface Input extends Serializable {
    long rows();
  }

  private record DataFile(ListedFile file, int firstRow) implements Input {
    @Override
    public long rows() {
      return file.rows();
    }
  }

  private record OldPart(Buckets buckets, int number, Part part, Renumbering renumbering)
      implements Input {
    @Override
    public long rows() {
      return part.rows();
    }
  }

  /** Moves each range of an old segment's rows to its place in the new one. */
  private static final class Renumbering implements Serializable {
    private final int[] from;
    private final int[] to;

    Renumbering(int[] from, int[] to) {
      this.from = from;
      this.to = to;
    }

    int of(int row) {
      int found = Arrays.binarySearch(from, row);
      int range = found >= 0 ? found : -found - 2;
      return to[range] == UNUSED ? UNUSED : to[range] + row - from[range];
    }
  }

  /** A null part had too many rows. */
  private record Written(int number, @Nullable Part part) implements Serializable {}

  /** The file must have rows. */
  void add(KeySearch search) {
    inputs.add(new DataFile(search.file(), number(IndexedFile.of(search))));
  }

  void add(Coverage old) {
    Segment segment = old.segment();
    int[] to = new int[segment.files().size()];
    Arrays.fill(to, UNUSED);
    old.used().forEach(place -> to[place] = number(segment.files().get(place)));
    Renumbering renumbering =
        old.used().size() == to.length
            ? new Renumbering(new int[] {0}, new int[] {to[0]})
            : new Renumbering(segment.firstRows(), to);
    segment
        .parts()
        .forEach(
            (number, part) ->
                inputs.add(new OldPart(segment.buckets(), number, part, renumbering)));
  }

  /** Writes the parts, with names that begin with the prefix. The caller writes the segment. */
  Segment run(
      FileWorkers workers, TableView source, TableView owner, KeyCodes codes, String prefix) {
    Tasks tasks =
        new Tasks(
            workers.share(source),
            workers.share(owner),
            IndexFolder.of(owner).location(),
            prefix,
            codes,
            Buckets.forRows(rows),
            rows);
    List<Written> written =
        workers.shuffle(
            inputs,
            input -> input.rows() * Chunks.ENTRY_BYTES,
            tasks.buckets.parts(),
            tasks::scatter,
            tasks::gather);
    Map<Integer, Part> parts = new HashMap<>();
    for (Written one : written) {
      if (one.part != null) {
        parts.put(one.number, one.part);
      }
    }
    boolean crowded = parts.size() < written.size();
    if (!crowded && parts.values().stream().mapToLong(Part::rows).sum() != rows) {
      throw new IllegalStateException("the files have other rows than their footers say");
    }
    return new Segment(
        prefix + UUID.randomUUID() + IndexFolder.SEGMENT_SUFFIX,
        codes.columns().ids(),
        Segment.readingOf(source, codes.columns()),
        files,
        tasks.buckets,
        crowded ? Map.of() : parts,
        crowded);
  }

  private int number(IndexedFile file) {
    files.add(file);
    rows = Math.addExact(rows, file.rows());
    return rows - file.rows();
  }

  /** What runs on the executors. */
  private record Tasks(
      SharedTable source,
      SharedTable owner,
      String folder,
      String prefix,
      KeyCodes codes,
      Buckets buckets,
      int rows)
      implements Serializable {

    Iterator<Tuple2<Integer, byte[]>> scatter(Input input) throws IOException {
      return input instanceof DataFile file ? chunksOf(file) : chunksOf((OldPart) input);
    }

    Written gather(Iterator<byte[]> chunks) throws IOException {
      PartWriter writer = new PartWriter(buckets, rows);
      while (chunks.hasNext()) {
        writer.add(chunks.next());
        if (writer.rows() > Buckets.MAX_PART_ROWS) {
          return new Written(writer.number(), null);
        }
      }
      // Each attempt of a task needs a name of its own.
      String file = folder + "/" + prefix + UUID.randomUUID() + IndexFolder.PART_SUFFIX;
      return new Written(writer.number(), writer.write(owner.get().io().newOutputFile(file)));
    }

    private Iterator<Tuple2<Integer, byte[]>> chunksOf(DataFile data) {
      Iterator<KeyCodes.Batch> batches = codes.read(source.get(), data.file, false);
      Chunks chunks = new Chunks(buckets, data.rows());
      return Iterators.concat(
          Iterators.transform(
              batches,
              batch -> {
                add(batch, data, chunks);
                return batches.hasNext() ? chunks.takeFull() : chunks.takeAll();
              }));
    }

    private static void add(KeyCodes.Batch batch, DataFile data, Chunks chunks) {
      long[] codes = batch.codes;
      Objects.checkFromIndexSize(batch.firstPosition, codes.length, (int) data.rows());
      for (int i = 0; i < codes.length; i++) {
        chunks.add(codes[i], data.firstRow + batch.firstPosition + i);
      }
    }

    private Iterator<Tuple2<Integer, byte[]>> chunksOf(OldPart old) throws IOException {
      Chunks chunks = new Chunks(buckets, old.rows());
      PartReader.Entries keep =
          (code, row) -> {
            int moved = old.renumbering.of(row);
            if (moved != UNUSED) {
              chunks.add(code, moved);
            }
          };
      try (PartReader reader = new PartReader(owner.get().io(), folder, old.buckets, old.part)) {
        int count = old.buckets.perPart();
        for (int bucket = old.number * count; bucket < (old.number + 1) * count; bucket++) {
          reader.read(bucket, keep);
        }
      }
      return chunks.takeAll();
    }
  }
}
