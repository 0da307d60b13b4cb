package dev.tarn.iceberg.deletes.index;

import java.io.Serializable;
import java.util.zip.CRC32C;

/**
 * A file with some of a segment's buckets. It ends with a directory, which has the end and the
 * checksum of each bucket. An entry is the rest of a code, less {@code lowestRest}, and a row
 * number. All numbers are little-endian.
 *
 * @param checksum of the directory
 */
record Part(String name, int rows, long lowestRest, int restBytes, int rowBytes, int checksum)
    implements Serializable {
  static final int DIRECTORY_ENTRY_BYTES = 2 * Integer.BYTES;

  int entryBytes() {
    return restBytes + rowBytes;
  }

  long directoryOffset() {
    return (long) rows * entryBytes();
  }

  long bytes(Buckets buckets) {
    return directoryOffset() + (long) buckets.perPart() * DIRECTORY_ENTRY_BYTES;
  }

  static int checksumOf(byte[] bytes, int offset, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, offset, length);
    return (int) checksum.getValue();
  }
}
