package dev.tarn.iceberg.table.files;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/**
 * Gives partition values the types of their fields. Iceberg hands them over as their writer stored
 * them, and two forms of one value would keep a delete from its data files.
 */
final class PartitionValues {
  /** What Iceberg makes of bytes under a string field: their address. Text can look the same. */
  private static final String ADDRESS = "[B@";

  private PartitionValues() {}

  /** Throws an {@link IllegalArgumentException} if a value does not fit its field. */
  static <F extends ContentFile<F>> List<F> entriesOf(Supplier<ManifestReader<F>> open) {
    ManifestReader<F> reader = open.get();
    List<Types.NestedField> fields = reader.spec().partitionType().fields();
    Set<String> suspects = new HashSet<>();
    List<F> entries = TableFiles.drain(reader);
    for (F entry : entries) {
      StructLike partition = entry.partition();
      for (int i = 0; i < fields.size(); i++) {
        Object value = partition.get(i, Object.class);
        if (value instanceof String text && text.startsWith(ADDRESS)) {
          suspects.add(fields.get(i).name());
        }
        if (value != null && !fields.get(i).type().typeId().javaClass().isInstance(value)) {
          partition.set(i, converted(value, fields.get(i)));
        }
      }
    }
    // Only a filter sees the stored value, and fails on bytes. Its entries are of no use, since any
    // filter also drops the files that claim to have no rows.
    suspects.forEach(
        name -> TableFiles.drain(open.get().filterPartitions(Expressions.isNull(name))));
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
