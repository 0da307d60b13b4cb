package dev.tarn.iceberg.resolve;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tarn.iceberg.files.ListedFile;
import org.roaringbitmap.RoaringBitmap;

/**
 * Which rows of a data file outlive its deletes.
 *
 * @param positions a hash of the removed rows' positions, or 0 if there are none
 */
public record LiveRows(long count, long positions) {
  static LiveRows of(ListedFile file, RoaringBitmap removed) {
    if (removed.isEmpty()) {
      return new LiveRows(file.rows(), 0);
    }
    Hasher hasher = Hashing.murmur3_128().newHasher();
    removed.forEach((org.roaringbitmap.IntConsumer) hasher::putInt);
    return new LiveRows(file.rows() - removed.getLongCardinality(), hasher.hash().asLong());
  }
}
