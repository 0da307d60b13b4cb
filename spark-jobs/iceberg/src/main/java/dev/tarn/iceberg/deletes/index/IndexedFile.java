package dev.tarn.iceberg.deletes.index;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.files.ListedFile;

/** A data file as it was indexed. An entry that differs in any of this is indexed anew. */
record IndexedFile(
    String location, int rows, long bytes, int specId, long sequence, KeySearch.Entry entry) {
  static IndexedFile of(KeySearch search) {
    ListedFile file = search.file();
    return new IndexedFile(
        file.location(),
        Math.toIntExact(file.rows()),
        file.bytes(),
        file.spec().specId(),
        requireNonNull(file.sequence()),
        search.entry());
  }
}
