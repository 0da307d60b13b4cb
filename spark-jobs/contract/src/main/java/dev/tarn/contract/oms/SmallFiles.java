package dev.tarn.contract.oms;

/** When a Delta table has too many small files. */
public final class SmallFiles {
  /** A file is small below this size. */
  public static final long BYTES = 32 << 20;

  private static final int FEWEST_SURPLUS = 4;

  private SmallFiles() {}

  /** The surplus is the number of small files beyond one per partition. */
  public static boolean areTooMany(long surplus) {
    return surplus >= FEWEST_SURPLUS;
  }
}
