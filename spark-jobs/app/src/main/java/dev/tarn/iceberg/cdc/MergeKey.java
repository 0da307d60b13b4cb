package dev.tarn.iceberg.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.struct;

import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.RowText;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;

/** The columns that tell a table's rows apart. */
record MergeKey(Schema schema, List<Integer> fieldIds) {
  /** The named columns or, if none are named, the table's identifier fields. */
  static MergeKey of(Schema schema, List<String> names) {
    List<Integer> ids =
        names.isEmpty()
            ? List.copyOf(schema.identifierFieldIds())
            : names.stream().map(name -> fieldId(schema, name)).toList();
    if (ids.isEmpty()) {
      throw ErrorCode.BAD_KEY.because("it has no identifier fields. Give primaryKey.");
    }
    return new MergeKey(schema, ids.stream().distinct().sorted().toList());
  }

  private static int fieldId(Schema schema, String name) {
    Types.NestedField exact = schema.findField(name);
    Types.NestedField field = exact != null ? exact : schema.caseInsensitiveFindField(name);
    if (field == null) {
      throw ErrorCode.BAD_KEY.because(
          "it has no key column %s. Its columns are %s."
              .formatted(
                  name,
                  schema.columns().stream().map(Types.NestedField::name).collect(joining(", "))));
    }
    // Fields inside lists and maps have no accessor.
    if (!field.type().isPrimitiveType() || schema.accessorForField(field.fieldId()) == null) {
      throw ErrorCode.BAD_KEY.because("the key column %s is not a single value.".formatted(name));
    }
    return field.fieldId();
  }

  /** The form in which a marker records the key. */
  String stored() {
    return fieldIds.stream().map(String::valueOf).collect(joining(","));
  }

  /** A row's key, as one struct. */
  Column value() {
    return struct(
        IntStream.range(0, fieldIds.size())
            .mapToObj(i -> column(fieldIds.get(i)).as("k" + i))
            .toArray(Column[]::new));
  }

  /** Whether a struct from {@link #value} has a null in it. */
  Column hasNull(Column key) {
    return IntStream.range(0, fieldIds.size())
        .mapToObj(i -> key.getField("k" + i).isNull())
        .reduce(Column::or)
        .orElseThrow();
  }

  String describe(Row key) {
    return IntStream.range(0, fieldIds.size())
        .mapToObj(i -> schema.findColumnName(fieldIds.get(i)) + "=" + show(key.get(i)))
        .collect(joining(", ", "(", ")"));
  }

  private static String show(Object value) {
    return value instanceof byte[] bytes
        ? "0x" + HexFormat.of().formatHex(bytes)
        : String.valueOf(value);
  }

  private Column column(int fieldId) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    Integer parent = parents.get(fieldId);
    String name = requireNonNull(schema.findField(fieldId)).name();
    return parent == null ? RowText.column(name) : column(parent).getField(name);
  }
}
