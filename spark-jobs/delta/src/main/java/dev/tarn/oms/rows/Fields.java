package dev.tarn.oms.rows;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One of Spark's internal rows, read by name. */
public record Fields(InternalRow row, StructType schema) {
  /** A row of these values. Strings, lists of them and {@link Fields} take their internal form. */
  public static InternalRow rowOf(@Nullable Object... values) {
    return new GenericInternalRow(Arrays.stream(values).map(Fields::internal).toArray());
  }

  private static @Nullable Object internal(@Nullable Object value) {
    if (value instanceof String text) {
      return UTF8String.fromString(text);
    }
    if (value instanceof List<?> list) {
      return new GenericArrayData(list.stream().map(Fields::internal).toArray());
    }
    return value instanceof Fields fields ? fields.row : value;
  }

  /** The value in its internal form. */
  public @Nullable Object get(String name) {
    int column = schema.fieldIndex(name);
    return row.isNullAt(column) ? null : row.get(column, schema.fields()[column].dataType());
  }

  public @Nullable String text(String name) {
    return Objects.toString(get(name), null);
  }

  /** Of a column that always has a value. */
  public String string(String name) {
    return requireNonNull(text(name), name);
  }

  public @Nullable Long numberOrNull(String name) {
    return get(name) instanceof Number number ? number.longValue() : null;
  }

  /** Of a column that always has a value. A time is in microseconds. */
  public long number(String name) {
    return requireNonNull(numberOrNull(name), name);
  }

  public Instant time(String name) {
    return Instant.EPOCH.plus(number(name), ChronoUnit.MICROS);
  }

  public @Nullable Fields struct(String name) {
    return get(name) instanceof InternalRow inner
        ? new Fields(inner, (StructType) schema.apply(name).dataType())
        : null;
  }

  /** Without the items that are null. */
  public List<String> list(String name) {
    List<String> items = new ArrayList<>();
    if (get(name) instanceof ArrayData array) {
      for (int i = 0; i < array.numElements(); i++) {
        if (!array.isNullAt(i)) {
          items.add(array.getUTF8String(i).toString());
        }
      }
    }
    return items;
  }

  /** Sorted by key, and without the entries whose value is null. */
  public Map<String, String> map(String name) {
    Map<String, String> entries = new TreeMap<>();
    if (get(name) instanceof MapData map) {
      ArrayData keys = map.keyArray();
      ArrayData values = map.valueArray();
      for (int i = 0; i < map.numElements(); i++) {
        if (!values.isNullAt(i)) {
          entries.put(keys.getUTF8String(i).toString(), values.getUTF8String(i).toString());
        }
      }
    }
    return entries;
  }
}
