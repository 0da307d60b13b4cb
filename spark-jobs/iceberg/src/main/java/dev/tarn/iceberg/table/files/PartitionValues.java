package dev.tarn.iceberg.table.files;

import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Types;

/**
 * Gives partition values the types of their fields. Iceberg hands them over as their writer stored
 * them, and two forms of one value would keep a delete from its data files.
 */
final class PartitionValues {
  private PartitionValues() {}

  /** Throws an {@link IllegalArgumentException} if a value does not fit its field. */
  static <F extends ContentFile<F>> List<F> entriesOf(ManifestReader<F> reader) {
    List<Types.NestedField> fields = reader.spec().partitionType().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).type().equals(Types.StringType.get())
          && !(reader.spec().fields().get(i).transform() instanceof UnknownTransform)) {
        // Only a filter sees the stored value. The entry would have the address of its bytes.
        String name = fields.get(i).name();
        reader.filterPartitions(
            Expressions.or(Expressions.isNull(name), Expressions.notNull(name)));
      }
    }

    List<F> entries = TableFiles.drain(reader);
    for (F entry : entries) {
      StructLike partition = entry.partition();
      for (int i = 0; i < fields.size(); i++) {
        Object value = partition.get(i, Object.class);
        if (value != null && !fields.get(i).type().typeId().javaClass().isInstance(value)) {
          partition.set(i, converted(value, fields.get(i)));
        }
      }
    }
    return entries;
  }

  private static Object converted(Object value, Types.NestedField field) {
    Class<?> wanted = field.type().typeId().javaClass();
    if (wanted == Integer.class && value instanceof Long number && number == number.intValue()) {
      return number.intValue();
    } else if (wanted == Long.class && value instanceof Integer number) {
      return number.longValue();
    }
    throw new IllegalArgumentException(
        "its partition field %s is not stored as %s.".formatted(field.name(), field.type()));
  }
}
