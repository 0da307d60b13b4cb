package dev.tarn.iceberg.deletes.index;

import dev.tarn.iceberg.table.files.Fingerprint;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.TableView;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;

/**
 * The index of one key in some data files. It never changes, and is stored as JSON.
 *
 * @param name of its own file
 * @param key field ids, ascending
 * @param reading a fingerprint of all else that decides the codes of a file's rows
 * @param files their rows are numbered in this order
 * @param parts by number. One that would be empty is missing
 * @param crowded whether too many rows share a key for an index, so that it has no parts
 */
record Segment(
    String name,
    List<Integer> key,
    String reading,
    List<IndexedFile> files,
    Buckets buckets,
    Map<Integer, Part> parts,
    boolean crowded) {
  private static final int FORMAT = 2;

  static String readingOf(TableView source, KeyColumns key) {
    return Fingerprint.of(
        String.join(
            " ",
            String.valueOf(FORMAT),
            source.metadata().uuid(),
            source.metadata().property(TableProperties.DEFAULT_NAME_MAPPING, ""),
            SchemaParser.toJson(key.schema())));
  }

  long rows() {
    return files.stream().mapToLong(IndexedFile::rows).sum();
  }

  long bytes() {
    return parts.values().stream().mapToLong(part -> part.bytes(buckets)).sum();
  }

  /** The number of each file's first row. */
  int[] firstRows() {
    int[] first = new int[files.size()];
    for (int i = 1; i < first.length; i++) {
      first[i] = first[i - 1] + files.get(i - 1).rows();
    }
    return first;
  }

  Stream<String> fileNames() {
    return Stream.concat(Stream.of(name), parts.values().stream().map(Part::name));
  }
}
