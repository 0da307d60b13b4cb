package dev.tarn.iceberg.convert.cow;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a CoW table its source's format version, schema, specs and sort order, with their ids. */
public final class CowLayout {
  /** A sync needs sequence numbers to detect concurrent commits, and format 1 has none. */
  private static final int OLDEST_FORMAT = 2;

  private CowLayout() {}

  /** Returns the table format that a CoW table of this source needs. */
  static int formatFor(DeletePolicy policy, TableMetadata source) {
    int oldest = policy.kind() == Deletes.VECTORS ? DeletePolicy.VECTOR_FORMAT : OLDEST_FORMAT;
    return Math.max(oldest, source.formatVersion());
  }

  /** The schema is the source's current one, or a part of it. */
  static TableMetadata follow(
      TableMetadata cow, TableMetadata source, Schema schema, DeletePolicy policy) {
    return TableMetadata.buildFrom(cow)
        .upgradeFormatVersion(Math.max(cow.formatVersion(), formatFor(policy, source)))
        .setCurrentSchema(schema, Math.max(cow.lastColumnId(), schema.highestFieldId()))
        .setDefaultPartitionSpec(liveFields(source.spec(), schema))
        .setDefaultSortOrder(leadingFields(source.sortOrder(), schema))
        .build();
  }

  /** Returns the order up to the first column that the schema lacks. */
  private static SortOrder leadingFields(SortOrder order, Schema schema) {
    List<SortField> kept =
        order.fields().stream()
            .takeWhile(field -> schema.findField(field.sourceId()) != null)
            .toList();
    if (kept.size() == order.fields().size()) {
      return order;
    }
    SortOrder.Builder leading = SortOrder.builderFor(schema);
    for (SortField field : kept) {
      leading.sortBy(
          Expressions.transform(schema.findColumnName(field.sourceId()), field.transform()),
          field.direction(),
          field.nullOrder());
    }
    return leading.build();
  }

  /**
   * Whether the CoW table has a partition field whose id or name the source uses for something
   * else. Iceberg cannot read a table that has both.
   *
   * @param recreated whether the source was re-created, so that a field id may have any other type
   */
  static boolean specsClash(TableMetadata cow, TableMetadata source, boolean recreated) {
    Set<PartitionField> known = partitionFields(source);
    for (PartitionField field : partitionFields(cow)) {
      int columnId = field.sourceId();
      Type then = cow.schema().findType(columnId);
      Type now = source.schema().findType(columnId);
      // A table that is replaced in place keeps its uuid and its ids, but not its types.
      if (recreated ? !Objects.equals(then, now) : isRetyped(then, now)) {
        return true;
      }
      if (!known.contains(field) && (recreated || isTaken(field, known, source.schema()))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isRetyped(@Nullable Type then, @Nullable Type now) {
    return then != null
        && now != null
        && !(now.isPrimitiveType() && TypeUtil.isPromotionAllowed(then, now.asPrimitiveType()));
  }

  private static boolean isTaken(PartitionField field, Set<PartitionField> others, Schema schema) {
    Types.NestedField column = schema.findField(field.name());
    return (column != null && column.fieldId() != field.sourceId())
        || others.stream()
            .anyMatch(
                other -> other.fieldId() == field.fieldId() || other.name().equals(field.name()));
  }

  /** Removes all specs but the unpartitioned one. The same commit must remove all snapshots. */
  static TableMetadata withoutSpecs(TableMetadata cow) {
    TableMetadata unpartitioned =
        TableMetadata.buildFrom(cow)
            .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
            .setDefaultSortOrder(SortOrder.unsorted())
            .build();
    Set<Integer> others = new HashSet<>(unpartitioned.specsById().keySet());
    others.remove(unpartitioned.defaultSpecId());
    TableMetadata.Builder builder = TableMetadata.buildFrom(unpartitioned);
    new MetadataUpdate.RemovePartitionSpecs(others).applyTo(builder);
    // A REST server applies all changes to one builder, which forgets removed spec ids only when
    // the schema changes.
    return builder.setCurrentSchema(new Schema(), cow.lastColumnId()).build();
  }

  /** Returns the spec without void fields and dropped columns, which Iceberg would refuse. */
  public static PartitionSpec liveFields(PartitionSpec spec, Schema schema) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("spec-id", 0);
    ArrayNode fields = json.putArray("fields");
    for (PartitionField field : spec.fields()) {
      if (!field.transform().isVoid() && schema.findField(field.sourceId()) != null) {
        fields
            .addObject()
            .put("name", field.name())
            .put("transform", field.transform().toString())
            .put("source-id", field.sourceId())
            .put("field-id", field.fieldId());
      }
    }
    return PartitionSpecParser.fromJson(schema, json.toString());
  }

  private static Set<PartitionField> partitionFields(TableMetadata table) {
    Set<PartitionField> fields = new HashSet<>();
    table.specs().forEach(spec -> fields.addAll(spec.fields()));
    return fields;
  }
}
