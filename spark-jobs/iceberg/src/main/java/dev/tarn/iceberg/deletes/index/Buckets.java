package dev.tarn.iceberg.deletes.index;

import java.io.Serializable;

/**
 * How a segment spreads codes over 2^{@code bits} buckets, and those over 2^{@code partBits} files.
 * A code's low bits follow from its bucket, so only the <i>rest</i> is stored.
 */
record Buckets(int bits, int partBits) implements Serializable {
  private static final int ROWS_PER_BUCKET = 256;
  private static final int ROWS_PER_PART = 2 << 20;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** A part that keys with many rows would make larger than this is not written. */
  static final int MAX_PART_ROWS = 3 << 20;

  static Buckets forRows(long rows) {
    return new Buckets(bitsFor(rows / ROWS_PER_BUCKET), bitsFor(rows / ROWS_PER_PART));
  }

  int parts() {
    return 1 << partBits;
  }

  int perPart() {
    return 1 << (bits - partBits);
  }

  int of(long code) {
    return lowBits(code ^ mix(restOf(code)));
  }

  int partOf(long code) {
    return of(code) >>> (bits - partBits);
  }

  long restOf(long code) {
    return code >> bits;
  }

  long codeOf(int bucket, long rest) {
    return (rest << bits) | lowBits(bucket ^ mix(rest));
  }

  private int lowBits(long value) {
    return (int) value & ((1 << bits) - 1);
  }

  private static long mix(long rest) {
    long mixed = rest * GOLDEN_RATIO;
    return ((mixed ^ (mixed >>> Integer.SIZE)) * GOLDEN_RATIO) >>> Integer.SIZE;
  }

  private static int bitsFor(long highest) {
    return Long.SIZE - Long.numberOfLeadingZeros(highest);
  }
}
