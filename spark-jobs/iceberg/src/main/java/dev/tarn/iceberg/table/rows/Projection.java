package dev.tarn.iceberg.table.rows;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.table.rows.StoredField.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's columns among a file's fields, by the table spec's rules. Where it would have to
 * guess, it throws an {@link IllegalArgumentException} that names the column.
 *
 * @param declared the schema of the file's own table, which has the defaults of missing columns
 * @param partition the file's identity partition values, by field id
 * @param mustStoreAll whether a missing column is an error, as it is in a delete file
 */
record Projection(
    Schema columns,
    Schema declared,
    Map<Integer, @Nullable Object> partition,
    boolean mustStoreAll) {
  private static final byte[] VARIANT_NULL = {0};

  /** The part of a stored field to read, and how to convert it to the table's type. */
  record Match(StoredField needed, ValueConversion conversion) {}

  /** Gives one value of a struct, a list or a map. */
  private interface Source {
    @Nullable Object valueOf(@Nullable Object stored);
  }

  Match of(StoredField root) {
    if (root.children().isEmpty()) {
      throw new IllegalArgumentException(
          "it has no field ids, and the table's name mapping names none of its columns.");
    }
    return struct(root, columns.asStruct());
  }

  private Match match(StoredField stored, NestedField field) {
    Type type = field.type();
    if (stored.kind() == Kind.NULL) {
      return new Match(stored, ValueConversion.NONE);
    }
    if (stored.kind() == Kind.STRUCT && type.isStructType()) {
      if (!stored.hasIds() && !type.asStructType().fields().isEmpty()) {
        throw mismatch(field, "has no field ids for its fields");
      }
      Match match = struct(stored, type.asStructType());
      return match.needed().children().isEmpty()
          ? new Match(stored.outline(), match.conversion())
          : match;
    }
    if (stored.kind() == Kind.STRUCT && type.isVariantType()) {
      return variant(stored, field);
    }
    if (stored.kind() == Kind.LIST && type.isListType()) {
      return list(stored, type.asListType());
    }
    if (stored.kind() == Kind.MAP && type.isMapType()) {
      return map(stored, type.asMapType());
    }
    ValueConversion conversion = ValueConversion.between(stored, type);
    if (conversion == null) {
      throw otherType(stored, field);
    }
    return new Match(stored, conversion);
  }

  private Match struct(StoredField stored, Types.StructType type) {
    List<StoredField> needed = new ArrayList<>();
    Source[] sources = new Source[type.fields().size()];
    int[] places = new int[sources.length];
    for (int i = 0; i < sources.length; i++) {
      NestedField field = type.fields().get(i);
      StoredField child = stored.child(field.fieldId());
      places[i] = child == null ? -1 : needed.size();
      sources[i] = child == null ? absent(stored, field) : present(child, field, needed);
    }
    return new Match(
        stored.with(needed),
        value -> {
          Object[] fields = (Object[]) value;
          @Nullable Object[] struct = new Object[sources.length];
          for (int i = 0; i < struct.length; i++) {
            struct[i] = sources[i].valueOf(places[i] < 0 ? null : fields[places[i]]);
          }
          return struct;
        });
  }

  private Match list(StoredField stored, Types.ListType type) {
    List<StoredField> needed = new ArrayList<>();
    Source element = present(stored.children().get(0), type.fields().get(0), needed);
    return new Match(
        stored.with(needed), value -> ((List<?>) value).stream().map(element::valueOf).toList());
  }

  private Match map(StoredField stored, Types.MapType type) {
    List<StoredField> needed = new ArrayList<>();
    Source key = present(stored.children().get(0), type.fields().get(0), needed);
    Source value = present(stored.children().get(1), type.fields().get(1), needed);
    return new Match(
        stored.with(needed),
        entries ->
            ((List<?>) entries)
                .stream()
                    .map(Object[].class::cast)
                    .map(entry -> new Object[] {key.valueOf(entry[0]), value.valueOf(entry[1])})
                    .toList());
  }

  private Match variant(StoredField stored, NestedField field) {
    if (stored.childWithoutId("typed_value") != null) {
      return new Match(
          StoredField.of(stored.path(), stored.id(), Kind.SHREDDED, List.of()),
          ValueConversion.NONE);
    }
    StoredField metadata = stored.childWithoutId("metadata");
    StoredField value = stored.childWithoutId("value");
    if (metadata == null
        || metadata.kind() != Kind.BYTES
        || value == null
        || value.kind() != Kind.BYTES) {
      throw otherType(stored, field);
    }
    return new Match(
        stored.with(List.of(metadata, value)),
        variant -> {
          Object[] parts = (Object[]) variant;
          if (parts[0] == null) {
            throw mismatch(field, "holds a variant that has no metadata");
          }
          // By Parquet's spec, a missing value means the variant's own null.
          return parts[1] == null ? new Object[] {parts[0], VARIANT_NULL} : parts;
        });
  }

  /** Adds the part of the stored field that must be read to {@code needed}. */
  private Source present(StoredField stored, NestedField field, List<StoredField> needed) {
    Integer id = stored.id();
    if (id != null && id != field.fieldId()) {
      throw mismatch(
          field, "has the field id %d, and the table's is %d".formatted(id, field.fieldId()));
    }
    Match match = match(stored, field);
    needed.add(match.needed());
    if (!partition.containsKey(field.fieldId())) {
      return value -> convert(value, match.conversion(), field);
    }
    Object expected = partition.get(field.fieldId());
    return value -> {
      Object converted = convert(value, match.conversion(), field);
      if (!Constants.belongs(field.type(), converted, expected)) {
        throw mismatch(field, "holds another value than the file's partition has");
      }
      return converted;
    };
  }

  private @Nullable Object convert(
      @Nullable Object value, ValueConversion conversion, NestedField field) {
    if (value == null && field.isRequired()) {
      throw mismatch(field, "is required, and holds a null");
    }
    try {
      return value == null ? null : conversion.apply(value);
    } catch (ArithmeticException e) {
      throw mismatch(field, "holds a value that its type, %s, cannot hold".formatted(field.type()));
    }
  }

  private Source absent(StoredField parent, NestedField field) {
    if (mustStoreAll) {
      throw mismatch(field, "is missing, and its deletes need it");
    }
    if (parent.childWithoutId(field.name()) != null) {
      throw mismatch(field, "has no field id, though others have one");
    }
    Object constant =
        partition.containsKey(field.fieldId())
            ? partition.get(field.fieldId())
            : Constants.of(
                field.type(),
                requireNonNullElse(declared.findField(field.fieldId()), field).initialDefault());
    if (constant == null && field.isRequired()) {
      throw mismatch(field, "is required, and missing");
    }
    return none -> constant;
  }

  private IllegalArgumentException otherType(StoredField stored, NestedField field) {
    return mismatch(
        field,
        "is stored as %s, and the table's type is %s".formatted(stored.describe(), field.type()));
  }

  private IllegalArgumentException mismatch(NestedField field, String fault) {
    return new IllegalArgumentException(
        "column %s %s.".formatted(columns.findColumnName(field.fieldId()), fault));
  }
}
