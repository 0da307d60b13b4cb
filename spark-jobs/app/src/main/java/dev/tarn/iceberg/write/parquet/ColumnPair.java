package dev.tarn.iceberg.write.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.schema.GroupType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * A leaf column of the copy, and the column of the original that holds its values.
 *
 * @param levels for each definition level of the original, that of the copy. They differ where a
 *     writer made an optional field required, as Spark does when it knows of no null
 */
record ColumnPair(ColumnDescriptor from, ColumnDescriptor to, List<Integer> levels) {
  /** Null if the original lacks the column, or stores it as another type. */
  static @Nullable ColumnPair of(MessageType original, MessageType copy, ColumnDescriptor to) {
    Type stored = original;
    Type wanted = copy;
    List<String> path = new ArrayList<>();
    List<Integer> levels = new ArrayList<>(List.of(0));
    for (String name : to.getPath()) {
      wanted = wanted.asGroupType().getType(name);
      stored = counterpart(stored.asGroupType(), wanted);
      if (stored == null || !isStoredAlike(stored, wanted)) {
        return null;
      }
      path.add(stored.getName());
      int level = copy.getMaxDefinitionLevel(Arrays.copyOf(to.getPath(), path.size()));
      if (stored.isRepetition(Repetition.REQUIRED)) {
        levels.set(levels.size() - 1, level);
      } else {
        levels.add(level);
      }
    }
    return new ColumnPair(original.getColumnDescription(path.toArray(String[]::new)), to, levels);
  }

  /** The inner levels of lists and maps, and the parts of a variant, have only their names. */
  static @Nullable Type counterpart(GroupType stored, Type wanted) {
    return stored.getFields().stream()
        .filter(field -> Objects.equals(field.getId(), wanted.getId()))
        .filter(field -> wanted.getId() != null || field.getName().equals(wanted.getName()))
        .findFirst()
        .orElse(null);
  }

  private static boolean isStoredAlike(Type stored, Type wanted) {
    boolean repeatsAlike =
        stored.getRepetition() == wanted.getRepetition()
            || (stored.isRepetition(Repetition.REQUIRED)
                && wanted.isRepetition(Repetition.OPTIONAL));
    return repeatsAlike
        && Objects.equals(stored.getLogicalTypeAnnotation(), wanted.getLogicalTypeAnnotation())
        && shape(stored).equals(shape(wanted));
  }

  // A shredded variant has one more part without an id, and its values are spread over both.
  private static List<Object> shape(Type type) {
    return type.isPrimitive()
        ? List.of(
            type.asPrimitiveType().getPrimitiveTypeName(), type.asPrimitiveType().getTypeLength())
        : List.of(
            type.asGroupType().getFields().stream().filter(field -> field.getId() == null).count());
  }
}
