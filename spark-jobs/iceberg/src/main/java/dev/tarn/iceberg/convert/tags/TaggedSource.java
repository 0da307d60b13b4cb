package dev.tarn.iceberg.convert.tags;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** A source as readers of one of its tags see it: with the columns that it had then. */
final class TaggedSource {
  private TaggedSource() {}

  /** Returns the source with the tag as its head. Its metadata is for reading only. */
  static LoadedTable at(LoadedTable source, String tag) {
    TableMetadata now = source.metadata();
    Schema schema = schemaOf(requireNonNull(source.at(tag).head()), now);
    if (schema.sameSchema(now.schema())) {
      return source.at(tag);
    }
    // The present spec and order may use columns that came later.
    TableMetadata.Builder then =
        SourceChanges.draftOf(now)
            .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
            .setDefaultSortOrder(SortOrder.unsorted());
    // Iceberg checks only a new schema against the table's format.
    Schema known = now.schemas().stream().filter(schema::sameSchema).findFirst().orElse(null);
    try {
      return source
          .at(tag)
          .with(
              (known == null
                      ? then.setCurrentSchema(schema, now.lastColumnId())
                      : then.setCurrentSchema(known.schemaId()))
                  .build());
    } catch (IllegalStateException e) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "it had a type or a default that its format lacks, and a column was widened since.", e);
    }
  }

  /**
   * The snapshot's columns. One that was promoted since has its wider type, as it has in the files
   * that the tag shares.
   */
  static Schema schemaOf(Snapshot snapshot, TableMetadata source) {
    Schema now = source.schema();
    Schema then =
        snapshot.schemaId() == null
            ? now
            : source.schemasById().getOrDefault(snapshot.schemaId(), now);
    return new Schema(widened(then.columns(), now), then.identifierFieldIds());
  }

  private static List<Types.NestedField> widened(List<Types.NestedField> fields, Schema now) {
    return fields.stream()
        .map(field -> Types.NestedField.from(field).ofType(widened(field, now)).build())
        .toList();
  }

  private static Type widened(Types.NestedField field, Schema now) {
    Type type = field.type();
    if (!type.isNestedType()) {
      Type present = now.findType(field.fieldId());
      return present != null
              && present.isPrimitiveType()
              && TypeUtil.isPromotionAllowed(type, present.asPrimitiveType())
          ? present
          : type;
    }
    List<Types.NestedField> parts = widened(type.asNestedType().fields(), now);
    if (type.isStructType()) {
      return Types.StructType.of(parts);
    }
    Types.NestedField first = parts.get(0);
    if (type.isListType()) {
      return first.isOptional()
          ? Types.ListType.ofOptional(first.fieldId(), first.type())
          : Types.ListType.ofRequired(first.fieldId(), first.type());
    }
    Types.NestedField value = parts.get(1);
    return value.isOptional()
        ? Types.MapType.ofOptional(first.fieldId(), value.fieldId(), first.type(), value.type())
        : Types.MapType.ofRequired(first.fieldId(), value.fieldId(), first.type(), value.type());
  }
}
