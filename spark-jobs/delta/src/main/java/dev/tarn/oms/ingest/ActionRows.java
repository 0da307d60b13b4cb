package dev.tarn.oms.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.store.Schemas;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of {@code rawactions} for one entry of a log. A value of an unexpected type
 * becomes text where text is expected, and null elsewhere.
 */
final class ActionRows {
  private static final StructType SCHEMA = Schemas.of(OmsTable.RAW_ACTIONS);
  private static final int LINE = SCHEMA.fieldIndex("line");

  private static final StructField[] ACTIONS = Schemas.ACTIONS.fields();
  private static final Set<String> KNOWN = Set.of(Schemas.ACTIONS.fieldNames());
  private static final Set<String> BOOLEANS = Set.of("true", "false");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");
  private static final long YEAR_10000 = 253_402_300_800_000L;

  private final @Nullable Object[] values = new Object[SCHEMA.size()];

  ActionRows(Read read, long millis, long ingestVersion) {
    int column = ACTIONS.length;
    values[column++] = UTF8String.fromString(read.fileName());
    values[column++] = UTF8String.fromString(read.table());
    values[column++] = UTF8String.fromString(read.puid());
    values[column++] = read.entry().version();
    values[column++] = millis * 1000;
    values[column++] = System.currentTimeMillis() * 1000;
    values[column++] = (int) TimeUnit.MILLISECONDS.toDays(millis);
    values[column++] = read.incarnation();
    values[column++] = ingestVersion;
    values[column] = UTF8String.fromString(read.origin().name());
  }

  /** The next call overwrites the row that this one returns. */
  Fields of(JsonNode action, long line) {
    for (int column = 0; column < ACTIONS.length; column++) {
      values[column] = convert(action.path(ACTIONS[column].name()), ACTIONS[column].dataType());
    }
    boolean known = true;
    for (Map.Entry<String, JsonNode> part : action.properties()) {
      known &=
          part.getValue().isNull() || (KNOWN.contains(part.getKey()) && part.getValue().isObject());
    }
    values[LINE] = line;
    values[LINE + 1] = known ? null : UTF8String.fromString(action.toString());
    return new Fields(new GenericInternalRow(values), SCHEMA);
  }

  /** A time in milliseconds, or null if it is not between the years 1970 and 9999. */
  static @Nullable Long millis(JsonNode json) {
    Long millis = number(json);
    return millis == null || millis < 0 || millis >= YEAR_10000 ? null : millis;
  }

  private static @Nullable Object convert(JsonNode json, DataType type) {
    if (json.isMissingNode() || json.isNull()) {
      return null;
    }
    if (type instanceof StringType) {
      return text(json);
    }
    if (type instanceof StructType struct) {
      return json.isObject() ? struct(json, struct.fields()) : null;
    }
    if (type instanceof MapType) {
      return json.isObject() ? new ArrayBasedMapData(keys(json), texts(json)) : null;
    }
    if (type instanceof ArrayType) {
      return json.isArray() ? texts(json) : null;
    }
    if (type.equals(DataTypes.BooleanType)) {
      return BOOLEANS.contains(json.asText()) ? json.asBoolean() : null;
    }
    if (type.equals(DataTypes.TimestampType)) {
      Long millis = millis(json);
      return millis == null ? null : millis * 1000;
    }
    Long number = number(json);
    return number != null && type.equals(DataTypes.IntegerType)
        ? (Object) number.intValue()
        : number;
  }

  private static InternalRow struct(JsonNode json, StructField[] fields) {
    @Nullable Object[] values = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      values[i] = convert(json.path(fields[i].name()), fields[i].dataType());
    }
    return new GenericInternalRow(values);
  }

  private static GenericArrayData keys(JsonNode object) {
    Object[] keys = new Object[object.size()];
    int next = 0;
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      keys[next++] = UTF8String.fromString(field.getKey());
    }
    return new GenericArrayData(keys);
  }

  private static GenericArrayData texts(JsonNode container) {
    @Nullable Object[] texts = new Object[container.size()];
    int next = 0;
    for (JsonNode item : container) {
      texts[next++] = item.isNull() ? null : text(item);
    }
    return new GenericArrayData(texts);
  }

  private static UTF8String text(JsonNode json) {
    return UTF8String.fromString(json.isValueNode() ? json.asText() : json.toString());
  }

  private static @Nullable Long number(JsonNode json) {
    if (json.isNumber()) {
      return json.asLong();
    }
    return json.isTextual() && NUMBER.matcher(json.asText()).matches()
        ? new BigDecimal(json.asText()).longValue()
        : null;
  }
}
