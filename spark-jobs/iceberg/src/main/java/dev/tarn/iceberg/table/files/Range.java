package dev.tarn.iceberg.table.files;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tarn.parquet.Utf8;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** The lower and upper bound of one column in one file. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Range implements Serializable {
  /** The types whose bounds are trusted. Writers order or round the others in different ways. */
  private static final Set<Type.TypeID> TRUSTED_TYPES =
      EnumSet.of(Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.DATE, Type.TypeID.STRING);

  // Encoded so that comparing the bytes unsigned orders the values.
  private final byte[] lower;
  private final byte[] upper;
  private final boolean mayHoldNull;

  @JsonCreator
  private Range(
      @JsonProperty("lower") byte[] lower,
      @JsonProperty("upper") byte[] upper,
      @JsonProperty("mayHoldNull") boolean mayHoldNull) {
    this.lower = lower;
    this.upper = upper;
    this.mayHoldNull = mayHoldNull;
  }

  /** By field id, the types of the columns whose bounds may rule a file out. */
  public static Map<Integer, Type> boundedColumns(TableView table) {
    Map<Integer, Type> types = new HashMap<>();
    for (Schema schema : table.schemas()) {
      TypeUtil.indexById(schema.asStruct())
          .forEach((id, field) -> types.putIfAbsent(id, field.type()));
    }
    types.put(MetadataColumns.DELETE_FILE_PATH.fieldId(), Types.StringType.get());
    types.values().removeIf(type -> !TRUSTED_TYPES.contains(type.typeId()));
    return types;
  }

  /** Returns a manifest entry's bounds for these columns, where it has them. */
  public static Map<Integer, Range> of(ContentFile<?> file, Map<Integer, Type> columns) {
    return of(file.lowerBounds(), file.upperBounds(), file.nullValueCounts(), columns);
  }

  static Map<Integer, Range> of(
      @Nullable Map<Integer, ByteBuffer> lowers,
      @Nullable Map<Integer, ByteBuffer> uppers,
      @Nullable Map<Integer, Long> nulls,
      Map<Integer, Type> columns) {
    Map<Integer, Range> ranges = new HashMap<>();
    if (lowers != null && uppers != null) {
      columns.forEach(
          (id, type) -> {
            byte[] lower = ordered(lowers.get(id), type);
            byte[] upper = ordered(uppers.get(id), type);
            if (lower != null && upper != null) {
              ranges.put(
                  id, new Range(lower, upper, nulls == null || !Objects.equals(nulls.get(id), 0L)));
            }
          });
    }
    return ranges;
  }

  /** Whether two files may both have a row with the same values in these columns. */
  public static boolean mayShareKey(
      Map<Integer, Range> one, Map<Integer, Range> other, Collection<Integer> key) {
    for (int id : key) {
      Range first = one.get(id);
      Range second = other.get(id);
      if (first != null && second != null && !first.meets(second)) {
        return false;
      }
    }
    return true;
  }

  /** Bounds that hold for the rows of both files. */
  public static Map<Integer, Range> span(Map<Integer, Range> one, Map<Integer, Range> other) {
    Map<Integer, Range> both = new HashMap<>();
    one.forEach(
        (id, first) -> {
          Range second = other.get(id);
          if (second != null) {
            both.put(id, first.span(second));
          }
        });
    return both;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Range range
        && Arrays.equals(lower, range.lower)
        && Arrays.equals(upper, range.upper)
        && mayHoldNull == range.mayHoldNull;
  }

  @Override
  public int hashCode() {
    return Objects.hash(Arrays.hashCode(lower), Arrays.hashCode(upper), mayHoldNull);
  }

  private Range span(Range other) {
    return new Range(
        Arrays.compareUnsigned(lower, other.lower) <= 0 ? lower : other.lower,
        Arrays.compareUnsigned(upper, other.upper) >= 0 ? upper : other.upper,
        mayHoldNull || other.mayHoldNull);
  }

  private boolean meets(Range other) {
    return (mayHoldNull && other.mayHoldNull)
        || (Arrays.compareUnsigned(lower, other.upper) <= 0
            && Arrays.compareUnsigned(other.lower, upper) <= 0);
  }

  /** For a string column: whether a bound may stand for bytes that are not UTF-8. */
  boolean mayBeAltered() {
    return Utf8.mayBeAltered(ByteBuffer.wrap(lower)) || Utf8.mayBeAltered(ByteBuffer.wrap(upper));
  }

  boolean mayHoldNull() {
    return mayHoldNull;
  }

  boolean covers(Range other) {
    return holds(other.lower) && holds(other.upper) && (mayHoldNull || !other.mayHoldNull);
  }

  boolean holds(long value) {
    return holds(ordered(value));
  }

  boolean holds(byte[] value) {
    return Arrays.compareUnsigned(lower, value) <= 0 && Arrays.compareUnsigned(value, upper) <= 0;
  }

  private static byte @Nullable [] ordered(@Nullable ByteBuffer bound, Type type) {
    if (bound == null) {
      return null;
    }
    if (type.typeId() == Type.TypeID.STRING) {
      return ByteBuffers.toByteArray(bound);
    }
    ByteBuffer number = bound.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    return switch (number.remaining()) {
      case Integer.BYTES -> ordered(number.getInt());
      case Long.BYTES -> ordered(number.getLong());
      default -> null;
    };
  }

  private static byte[] ordered(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(value ^ Long.MIN_VALUE).array();
  }
}
