package dev.tarn.iceberg.table.columns;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one schema by their dotted names. Letter case and backticks do not count, and the
 * "element" or "value" before a field of a list's or a map's struct may be left out.
 */
public final class ColumnNames {
  private final Schema schema;
  private final Map<String, Integer> exact;
  private final SetMultimap<String, Integer> folded = HashMultimap.create();

  ColumnNames(Schema schema) {
    this.schema = schema;
    this.exact = TypeUtil.indexByName(schema.asStruct());
    exact.forEach((name, id) -> folded.put(fold(name), id));
  }

  /** Whether any schema of the table, past or present, has a field of this name. */
  public static boolean hasOrHad(TableMetadata table, String name) {
    return table.schemas().stream()
        .anyMatch(schema -> !new ColumnNames(schema).all(name).isEmpty());
  }

  static String fold(String name) {
    return name.replace("`", "").toLowerCase(Locale.ROOT);
  }

  /** Whether a field of this type has values of its own, and no fields. */
  static boolean isLeaf(Type type) {
    return !type.isNestedType() || type.asNestedType().fields().isEmpty();
  }

  Schema schema() {
    return schema;
  }

  /** The ids of all fields that the name may mean. */
  Set<Integer> all(String name) {
    return folded.get(fold(name));
  }

  /** The field of exactly this name, or else the only one that it may mean. */
  Types.@Nullable NestedField one(String name) {
    Integer id = exact.get(name.replace("`", ""));
    if (id == null && all(name).size() == 1) {
      id = all(name).iterator().next();
    }
    return id == null ? null : schema.findField(id);
  }

  /** The ids of the leaves below a field, or its own if it is one. */
  static List<Integer> leavesOf(Types.NestedField field) {
    return isLeaf(field.type())
        ? List.of(field.fieldId())
        : field.type().asNestedType().fields().stream()
            .flatMap(child -> leavesOf(child).stream())
            .toList();
  }
}
