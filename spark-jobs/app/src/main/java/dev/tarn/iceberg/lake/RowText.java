package dev.tarn.iceberg.lake;

import static org.apache.spark.sql.functions.base64;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.map_entries;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.unix_micros;
import static org.apache.spark.sql.functions.when;

import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VariantType;

/**
 * A row as text that differs whenever a value does. Spark cannot compare maps or variants, takes
 * -0.0 for 0.0, and hashes (1, null) like (null, 1).
 */
public final class RowText {
  private RowText() {}

  public static Column of(Schema schema) {
    return to_json(fields(SparkSchemaUtil.convert(schema), RowText::column));
  }

  /** A top-level column, whatever its name holds. */
  public static Column column(String name) {
    return col("`" + name.replace("`", "``") + "`");
  }

  private static Column fields(StructType type, Function<String, Column> field) {
    StructField[] fields = type.fields();
    return struct(
        IntStream.range(0, fields.length)
            .mapToObj(i -> text(field.apply(fields[i].name()), fields[i].dataType()).as("f" + i))
            .toArray(Column[]::new));
  }

  private static Column text(Column value, DataType type) {
    if (type instanceof StructType struct) {
      return when(value.isNotNull(), fields(struct, value::getField));
    }
    if (type instanceof ArrayType array) {
      return transform(value, element -> text(element, array.elementType()));
    }
    if (type instanceof MapType map) {
      StructType entry = new StructType().add("key", map.keyType()).add("value", map.valueType());
      return transform(map_entries(value), element -> fields(entry, element::getField));
    }
    if (type instanceof TimestampType) {
      // Local time repeats an hour when the clocks go back.
      return unix_micros(value);
    }
    if (type instanceof BinaryType) {
      return base64(value);
    }
    return type instanceof VariantType ? to_json(value) : value.cast("string");
  }
}
