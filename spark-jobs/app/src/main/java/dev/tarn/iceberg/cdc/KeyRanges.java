package dev.tarn.iceberg.cdc;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Where the keys of some files lie, by the bounds in their manifests. A missing bound rules out
 * nothing.
 */
final class KeyRanges {
  /** Bounds leave out NaN, and writers disagree on the order of UUIDs. */
  private static final Set<Type.TypeID> UNORDERED =
      EnumSet.of(
          Type.TypeID.FLOAT,
          Type.TypeID.DOUBLE,
          Type.TypeID.UUID,
          Type.TypeID.GEOMETRY,
          Type.TypeID.GEOGRAPHY,
          Type.TypeID.UNKNOWN);

  private final List<Types.NestedField> columns;
  private final List<List<Range>> files;

  private record Range(Comparator<Object> order, @Nullable Object lower, @Nullable Object upper) {
    boolean isBelow(Range other) {
      return upper != null && other.lower != null && order.compare(upper, other.lower) < 0;
    }
  }

  KeyRanges(MergeKey key, List<FileScanTask> files) {
    this.columns =
        key.fieldIds().stream()
            .map(key.schema()::findField)
            .filter(field -> !UNORDERED.contains(field.type().typeId()))
            .toList();
    this.files = files.stream().map(this::ranges).toList();
  }

  boolean mayShareKeyWith(FileScanTask file) {
    List<Range> own = ranges(file);
    return files.stream()
        .anyMatch(
            other ->
                IntStream.range(0, own.size())
                    .noneMatch(
                        i -> own.get(i).isBelow(other.get(i)) || other.get(i).isBelow(own.get(i))));
  }

  private List<Range> ranges(FileScanTask task) {
    return columns.stream()
        .map(
            column ->
                new Range(
                    Comparators.forType(column.type().asPrimitiveType()),
                    bound(task.file().lowerBounds(), column),
                    bound(task.file().upperBounds(), column)))
        .toList();
  }

  private static @Nullable Object bound(
      @Nullable Map<Integer, ByteBuffer> bounds, Types.NestedField column) {
    return bounds == null
        ? null
        : Conversions.fromByteBuffer(column.type(), bounds.get(column.fieldId()));
  }
}
