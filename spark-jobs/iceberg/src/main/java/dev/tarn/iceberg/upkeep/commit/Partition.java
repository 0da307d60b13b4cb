package dev.tarn.iceberg.upkeep.commit;

import dev.tarn.iceberg.table.files.Listed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that one delete file can reach. Equal values under two specs are two partitions. */
public record Partition(int specId, List<@Nullable Object> values) {

  public static Partition of(Listed file) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < file.spec().fields().size(); i++) {
      values.add(file.entry().partition().get(i, Object.class));
    }
    return new Partition(file.spec().specId(), values);
  }
}
