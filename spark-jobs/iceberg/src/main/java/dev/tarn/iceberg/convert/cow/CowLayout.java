package dev.tarn.iceberg.convert.cow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a CoW table its source's format version, schema, specs and sort order, with their ids. */
public final class CowLayout {
  /** A sync needs sequence numbers to detect concurrent commits, and format 1 has none. */
  private static final int OLDEST_FORMAT = 2;

  private static final int NEWER_FORMAT = DeletePolicy.VECTOR_FORMAT;
  private static final String INITIAL_DEFAULT = "initial-default";
  private static final Set<Type.TypeID> NEWER_TYPES =
      Set.of(
          Type.TypeID.TIMESTAMP_NANO,
          Type.TypeID.VARIANT,
          Type.TypeID.UNKNOWN,
          Type.TypeID.GEOMETRY,
          Type.TypeID.GEOGRAPHY);

  private CowLayout() {}

  /** Returns the table format that a CoW table of this source needs. */
  static int formatFor(DeletePolicy policy, TableMetadata source) {
    boolean needsNewer = policy.kind() == Deletes.VECTORS || hasNewerTypes(source.schema());
    return Math.max(needsNewer ? NEWER_FORMAT : OLDEST_FORMAT, source.formatVersion());
  }

  /** Some writers put the types of format 3 into a table of an older format. */
  static boolean hasNewerTypes(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .anyMatch(field -> NEWER_TYPES.contains(field.type().typeId()));
  }

  /** Removes the initial defaults that some writers give a table of a format that has none. */
  static Schema inFormat(Schema schema, int format) {
    if (format >= NEWER_FORMAT
        || TypeUtil.indexById(schema.asStruct()).values().stream()
            .allMatch(field -> field.initialDefault() == null)) {
      return schema;
    }
    try {
      JsonNode json = new ObjectMapper().readTree(SchemaParser.toJson(schema));
      json.findParents(INITIAL_DEFAULT)
          .forEach(field -> ((ObjectNode) field).remove(INITIAL_DEFAULT));
      return SchemaParser.fromJson(json.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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

  /**
   * Returns the order up to the first column that the schema lacks, or transform that Iceberg does.
   */
  private static SortOrder leadingFields(SortOrder order, Schema schema) {
    List<SortField> kept =
        order.fields().stream()
            .takeWhile(field -> schema.findField(field.sourceId()) != null)
            .takeWhile(field -> !(field.transform() instanceof UnknownTransform))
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

  /**
   * Returns the spec without void fields, unknown transforms and dropped columns, which Iceberg
   * would refuse.
   */
  public static PartitionSpec liveFields(PartitionSpec spec, Schema schema) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("spec-id", 0);
    ArrayNode fields = json.putArray("fields");
    for (PartitionField field : spec.fields()) {
      if (!field.transform().isVoid()
          && !(field.transform() instanceof UnknownTransform)
          && schema.findField(field.sourceId()) != null) {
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
