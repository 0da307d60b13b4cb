package dev.tarn.iceberg.convert.cow;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * The ids of the staged tables whose copies a CoW table's first sync took over. Files with these
 * ids in their names are the table's own.
 */
public final class AdoptedIds {
  private static final String PROPERTY = "tarn.adopted-ids";

  private AdoptedIds() {}

  public static Set<String> of(TableMetadata cow) {
    return Stream.of(cow.property(PROPERTY, "").split(",", -1))
        .filter(id -> !id.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public static TableMetadata recorded(TableMetadata cow, Set<String> ids) {
    return ids.isEmpty()
        ? cow
        : TableMetadata.buildFrom(cow)
            .setProperties(Map.of(PROPERTY, String.join(",", ids)))
            .build();
  }
}
