package dev.tarn.oms.process;

import dev.tarn.contract.oms.SmallFiles;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums over files. A sum with an unknown term is unknown. */
final class Totals {

  long files;
  long knownBytes;
  long smallFiles;
  long hiddenRows;
  private final Map<Integer, Integer> smallByPartition = new HashMap<>();
  private long rows;
  private long withoutBytes;
  private long withoutRows;

  /** Adds a file to the sums, or subtracts it if the sign is -1. */
  void count(FileSize file, int sign) {
    files += sign;
    hiddenRows += sign * file.hidden();
    if (file.bytes() == null) {
      withoutBytes += sign;
    } else {
      knownBytes += sign * file.bytes();
      if (file.bytes() < SmallFiles.BYTES) {
        smallFiles += sign;
        smallByPartition.merge(file.partition(), sign, Integer::sum);
        smallByPartition.remove(file.partition(), 0);
      }
    }
    if (file.records() == null) {
      withoutRows += sign;
    } else {
      rows += sign * (file.records() - file.hidden());
    }
  }

  /** The small files beyond one per partition. */
  long surplusFiles() {
    return smallFiles - smallByPartition.size();
  }

  @Nullable Long bytes() {
    return withoutBytes > 0 ? null : knownBytes;
  }

  @Nullable Long rows() {
    return withoutRows > 0 ? null : rows;
  }
}
