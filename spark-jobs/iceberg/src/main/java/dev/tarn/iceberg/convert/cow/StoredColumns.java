package dev.tarn.iceberg.convert.cow;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tarn.contract.conversion.PairOption;
import dev.tarn.iceberg.table.columns.ColumnList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The properties in which a CoW table keeps its list of columns, damaged or not. */
record StoredColumns(Map<String, String> properties) {
  static final StoredColumns NONE = new StoredColumns(Map.of());

  private static final String COLUMNS = "tarn.columns";
  private static final String EXCLUDE_COLUMNS = "tarn.exclude-columns";
  private static final String FIELDS = "tarn.column-fields";
  private static final Set<String> ALL = Set.of(COLUMNS, EXCLUDE_COLUMNS, FIELDS);

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  static StoredColumns in(TableMetadata cow) {
    Map<String, String> own = new HashMap<>(cow.properties());
    own.keySet().retainAll(ALL);
    return new StoredColumns(own);
  }

  static StoredColumns of(@Nullable ColumnList list) {
    return list == null
        ? NONE
        : new StoredColumns(
            Map.of(
                list.allows() ? COLUMNS : EXCLUDE_COLUMNS,
                KeptOptions.toJson(list.names()),
                FIELDS,
                JSON.valueToTree(list).toString()));
  }

  /** Returns null if there is no list, or its properties are not as Tarn wrote them. */
  @Nullable ColumnList list() {
    try {
      ColumnList list = JSON.readValue(properties.getOrDefault(FIELDS, "null"), ColumnList.class);
      return list != null && !list.columns().isEmpty() && of(list).equals(this) ? list : null;
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  /** Whether resetting these options clears the list. One form leaves the other alone. */
  boolean isClearedBy(List<PairOption> reset) {
    boolean columns = reset.contains(PairOption.COLUMNS);
    boolean exclude = reset.contains(PairOption.EXCLUDE_COLUMNS);
    // If the property that tells the form is gone, only a reset of both is sure to mean it.
    return (columns || properties.keySet().equals(Set.of(EXCLUDE_COLUMNS, FIELDS)))
        && (exclude || properties.keySet().equals(Set.of(COLUMNS, FIELDS)));
  }

  TableMetadata applyTo(TableMetadata cow) {
    return CowProperties.with(cow, properties, ALL::contains);
  }
}
