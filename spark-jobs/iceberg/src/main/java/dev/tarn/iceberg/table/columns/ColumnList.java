package dev.tarn.iceberg.table.columns;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.tarn.contract.input.Names;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A user's list of columns, bound to the fields of one table. It is stored as JSON.
 *
 * @param allows whether it names the only columns to keep, or else those to leave out
 * @param tableUuid of the table whose field ids it has
 * @param lastSchemaId the table's highest when the list last followed it, as {@code lastColumnId}
 *     is
 */
public record ColumnList(
    boolean allows,
    String tableUuid,
    int lastSchemaId,
    int lastColumnId,
    List<NamedColumn> columns) {
  public ColumnList {
    columns = List.copyOf(columns);
  }

  /**
   * Binds names to the table as it is now.
   *
   * @param earlier the list as it was last bound. A name that it has keeps its columns
   */
  public static ColumnList bind(
      boolean allows, List<String> names, @Nullable ColumnList earlier, TableMetadata table) {
    ColumnList known = earlier != null && earlier.allows == allows ? earlier : null;
    boolean isSameTable = known != null && known.tableUuid.equals(table.uuid());
    // In the Guava of Spark 3.5, this Supplier does not extend that of Java.
    Supplier<List<ColumnNames>> all = Suppliers.memoize(() -> schemasSince(0, table));
    List<ColumnNames> recent = known == null ? List.of() : schemasSince(known.lastSchemaId, table);
    List<NamedColumn> columns = new ArrayList<>();
    for (String name : names.stream().distinct().toList()) {
      List<NamedColumn> before =
          known == null ? List.of() : known.carried(name, names, isSameTable);
      boolean isBound = isSameTable && !before.isEmpty();
      if (!allows) {
        NamedColumn start = before.isEmpty() ? NamedColumn.unseen(name) : before.get(0);
        columns.add(start.excludedIn(isBound ? recent : all.get()));
      } else if (isBound) {
        columns.addAll(allowedIn(before, recent, requireNonNull(known).lastColumnId));
      } else {
        columns.addAll(firstAllowed(name, before, all.get()));
      }
    }
    int lastSchemaId = table.schemas().stream().mapToInt(Schema::schemaId).max().orElseThrow();
    return new ColumnList(allows, table.uuid(), lastSchemaId, table.lastColumnId(), columns);
  }

  /** Oldest first, and then the current one, since a table may go back to an earlier schema. */
  private static List<ColumnNames> schemasSince(int schemaId, TableMetadata table) {
    return Stream.concat(
            table.schemas().stream()
                .filter(schema -> schema.schemaId() >= schemaId)
                .sorted(Comparator.comparingInt(Schema::schemaId)),
            Stream.of(table.schema()))
        .map(ColumnNames::new)
        .toList();
  }

  private List<NamedColumn> carried(String name, List<String> wanted, boolean isSameTable) {
    String spelling =
        names().contains(name)
            ? name
            : names().stream()
                .filter(old -> !wanted.contains(old))
                .filter(old -> ColumnNames.fold(old).equals(ColumnNames.fold(name)))
                .findFirst()
                .orElse(name);
    return columns.stream()
        .filter(column -> column.given().equals(spelling))
        .map(column -> column.carriedTo(name, isSameTable))
        .toList();
  }

  /** Binds a name that is new, or that has columns only in a table that was re-created since. */
  private static List<NamedColumn> firstAllowed(
      String name, List<NamedColumn> before, List<ColumnNames> schemas) {
    List<ColumnNames> current = schemas.subList(schemas.size() - 1, schemas.size());
    List<NamedColumn> carried = allowedIn(before, current, 0);
    if (carried.stream().anyMatch(column -> !column.ids().isEmpty() || column.names().isEmpty())) {
      return carried;
    }
    List<NamedColumn> unseen = List.of(NamedColumn.unseen(name));
    return Lists.reverse(schemas).stream()
        .filter(schema -> schema.one(name) != null)
        .findFirst()
        .map(newest -> allowedIn(unseen, List.of(newest, current.get(0)), 0))
        .orElse(unseen);
  }

  private static List<NamedColumn> allowedIn(
      List<NamedColumn> start, List<ColumnNames> schemas, int lastColumnId) {
    List<NamedColumn> columns = start;
    int last = lastColumnId;
    for (ColumnNames schema : schemas) {
      int lastOldId = last;
      columns = columns.stream().flatMap(column -> column.allowedIn(schema, lastOldId)).toList();
      last = Math.max(last, schema.schema().highestFieldId());
    }
    return columns;
  }

  /** The names as they were given. */
  public List<String> names() {
    return columns.stream().map(NamedColumn::given).distinct().toList();
  }

  /** The names that have stood for no field of the table. */
  public List<String> lacking() {
    List<String> lacking = new ArrayList<>(names());
    columns.stream()
        .filter(column -> !column.ids().isEmpty())
        .forEach(column -> lacking.remove(column.given()));
    return lacking;
  }

  /** The name of the option that gives such a list. */
  public String option() {
    return allows ? "columns" : "excludeColumns";
  }

  /** Fails if the table lacks one of these names of the list. */
  public void requireFound(Collection<String> required, TableMetadata table) {
    for (String name : lacking()) {
      if (required.contains(name)) {
        Set<String> known =
            new TreeSet<>(TypeUtil.indexNameById(table.schema().asStruct()).values());
        throw ErrorCode.BAD_OPTIONS.because(
            "'%s' in %s %s".formatted(name, option(), Names.unknown("column", name, known)));
      }
    }
  }

  /** Returns what the list leaves out of the table that it is bound to. */
  public LeftOut leftOutOf(TableMetadata table) {
    Set<Integer> named = new HashSet<>();
    columns.forEach(column -> named.addAll(column.ids()));
    if (!allows) {
      return LeftOut.of(named, table);
    }
    Set<Integer> others = new HashSet<>();
    IntStream.rangeClosed(1, table.lastColumnId()).forEach(others::add);
    others.removeAll(named);
    others.removeAll(parentsIn(table));
    LeftOut leftOut = LeftOut.of(others, table);
    for (int id : named) {
      if (leftOut.ids().contains(id) && table.schema().findField(id) != null) {
        throw ErrorCode.BAD_OPTIONS.because(
            "%s lies in a map, which needs its whole key and some of its value. Name those in columns too."
                .formatted(table.schema().findColumnName(id)));
      }
    }
    return leftOut;
  }

  /** A table that is replaced in place may give a struct's id to a column with values. */
  private static Set<Integer> parentsIn(TableMetadata table) {
    Set<Integer> parents = new HashSet<>();
    Set<Integer> withValues = new HashSet<>();
    for (Schema schema : table.schemas()) {
      parents.addAll(TypeUtil.indexParents(schema.asStruct()).values());
      TypeUtil.indexById(schema.asStruct()).values().stream()
          .filter(field -> !field.type().isNestedType())
          .forEach(field -> withValues.add(field.fieldId()));
    }
    parents.removeAll(withValues);
    return parents;
  }
}
