package dev.tarn.iceberg.table.columns;

import com.google.common.collect.Lists;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.ManifestEntries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a table that its copies lack. A struct, list or map goes whole once nothing is left
 * of it, and a map also if any of its key goes.
 *
 * @param ids of fields past and present, with every leaf below each
 * @param hasUnnamed whether the table's files may store columns that none of its schemas has, so
 *     that one which was named may be among them
 */
public record LeftOut(Set<Integer> ids, boolean hasUnnamed) {
  public static final LeftOut NONE = new LeftOut(Set.of(), false);

  public static LeftOut of(Set<Integer> named, TableMetadata table) {
    Set<Integer> ids = new HashSet<>(named);
    Set<Integer> seen = new HashSet<>();
    for (Schema schema : newestFirst(table)) {
      Schema kept = without(named, schema);
      TypeUtil.indexById(schema.asStruct())
          .forEach(
              (id, field) -> {
                if (seen.add(id)
                    && ColumnNames.isLeaf(field.type())
                    && kept.findField(id) == null) {
                  ids.add(id);
                }
              });
    }
    return new LeftOut(
        Set.copyOf(ids),
        table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)
            || IntStream.rangeClosed(1, table.lastColumnId()).anyMatch(id -> !seen.contains(id)));
  }

  /** Whether a file of the table may hold something that its copy must not. */
  public boolean isAny() {
    return hasUnnamed || !ids.isEmpty();
  }

  /** Returns any of the table's schemas without these fields. */
  public Schema shown(Schema schema) {
    return ids.isEmpty() ? schema : without(ids, schema);
  }

  /** The rest of a key is no key, so the identifier fields stay only if all do. */
  public static Schema without(Set<Integer> ids, Schema schema) {
    Schema kept = new Schema(kept(schema.columns(), ids));
    Set<Integer> key = schema.identifierFieldIds();
    return new Schema(
        schema.schemaId(),
        kept.columns(),
        key.stream().allMatch(id -> kept.findField(id) != null) ? key : Set.of());
  }

  private static List<Types.NestedField> kept(List<Types.NestedField> fields, Set<Integer> ids) {
    List<Types.NestedField> kept = new ArrayList<>();
    for (Types.NestedField field : fields) {
      Type type = ids.contains(field.fieldId()) ? null : kept(field.type(), ids);
      if (type != null) {
        kept.add(
            type.equals(field.type()) ? field : Types.NestedField.from(field).ofType(type).build());
      }
    }
    return kept;
  }

  private static @Nullable Type kept(Type type, Set<Integer> ids) {
    if (ColumnNames.isLeaf(type)) {
      return type;
    }
    List<Types.NestedField> all = type.asNestedType().fields();
    List<Types.NestedField> kept = kept(all, ids);
    if (kept.isEmpty()) {
      return null;
    }
    if (type.isStructType()) {
      return Types.StructType.of(kept);
    }
    Types.NestedField first = kept.get(0);
    if (type.isListType()) {
      return first.isOptional()
          ? Types.ListType.ofOptional(first.fieldId(), first.type())
          : Types.ListType.ofRequired(first.fieldId(), first.type());
    }
    if (kept.size() < all.size() || !first.equals(all.get(0))) {
      return null;
    }
    Types.NestedField value = kept.get(1);
    return value.isOptional()
        ? Types.MapType.ofOptional(first.fieldId(), value.fieldId(), first.type(), value.type())
        : Types.MapType.ofRequired(first.fieldId(), value.fieldId(), first.type(), value.type());
  }

  /** Refuses a table of which no copy can be made without these fields. */
  public void requirePossible(LoadedTable table) {
    if (!ids.isEmpty() && shown(table.metadata().schema()).columns().isEmpty()) {
      throw ErrorCode.BAD_OPTIONS.because("none of its columns would be left.");
    }
    Set<Integer> current = partitioning(Stream.of(table.metadata().spec()));
    if (!current.isEmpty()) {
      throw ErrorCode.BAD_OPTIONS.because(
          "it is partitioned by %s, so every path and manifest would show that. Keep the column, or partition the table otherwise."
              .formatted(String.join(", ", namesOf(current, table.metadata()))));
    }
    Set<Integer> former = partitioningFilesOf(table);
    if (!former.isEmpty()) {
      throw ErrorCode.BAD_OPTIONS.because(
          "some of its files are still partitioned by %s, so their paths would show that. Keep the column, or rewrite those files."
              .formatted(String.join(", ", namesOf(former, table.metadata()))));
    }
  }

  /** Those of these fields by which a data or delete file of the table's head is partitioned. */
  public Set<Integer> partitioningFilesOf(LoadedTable table) {
    Snapshot head = table.head();
    if (head == null || partitioningOf(table.metadata()).isEmpty()) {
      return Set.of();
    }
    return partitioning(
        ManifestEntries.manifestsOf(head, table.io()).stream()
            .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
            .map(ManifestFile::partitionSpecId)
            .map(table.metadata()::spec));
  }

  /** Those of these fields by which the table is or was partitioned. */
  public Set<Integer> partitioningOf(TableMetadata table) {
    return partitioning(table.specs().stream());
  }

  private Set<Integer> partitioning(Stream<PartitionSpec> specs) {
    return specs
        .flatMap(spec -> spec.fields().stream())
        .filter(field -> !field.transform().isVoid())
        .map(PartitionField::sourceId)
        .filter(ids::contains)
        .collect(Collectors.toSet());
  }

  /** Returns the last names of these fields, and that of a parent in place of all of its leaves. */
  public static List<String> namesOf(Collection<Integer> fields, TableMetadata table) {
    Set<String> names = new TreeSet<>();
    Set<Integer> unnamed = new HashSet<>(fields);
    for (Schema schema : newestFirst(table)) {
      Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
      for (int id : List.copyOf(unnamed)) {
        if (schema.findField(id) != null) {
          Integer top = id;
          for (Integer up = parents.get(id); up != null; up = parents.get(up)) {
            top = fields.containsAll(ColumnNames.leavesOf(schema.findField(up))) ? up : top;
          }
          names.add(schema.findColumnName(top));
          unnamed.remove(id);
        }
      }
    }
    unnamed.forEach(id -> names.add("(field " + id + ")"));
    return List.copyOf(names);
  }

  private static List<Schema> newestFirst(TableMetadata table) {
    return Stream.concat(Stream.of(table.schema()), Lists.reverse(table.schemas()).stream())
        .distinct()
        .toList();
  }
}
