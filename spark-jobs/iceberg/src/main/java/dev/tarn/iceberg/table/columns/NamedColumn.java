package dev.tarn.iceberg.table.columns;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * What one name in a {@link ColumnList} has stood for. It is stored as JSON.
 *
 * @param given the name as the user gave it
 * @param ids of every field that it has stood for. Empty until the table has one
 * @param names by which it finds a field that is added later, or that a re-created table has
 */
public record NamedColumn(String given, List<Integer> ids, List<String> names) {
  public NamedColumn {
    ids = List.copyOf(new TreeSet<>(ids));
    names = List.copyOf(new TreeSet<>(names));
  }

  static NamedColumn unseen(String given) {
    return new NamedColumn(given, List.of(), List.of(given));
  }

  /** The same under another spelling. The ids are dropped unless the table is the same. */
  NamedColumn carriedTo(String spelling, boolean isSameTable) {
    return new NamedColumn(spelling, isSameTable ? ids : List.of(), names);
  }

  /**
   * Follows a column that is left out through these schemas, oldest first. It takes in every field
   * that gets one of its names, and every name that one of its fields gets.
   */
  NamedColumn excludedIn(List<ColumnNames> schemas) {
    Set<Integer> allIds = new TreeSet<>(ids);
    Set<String> allNames = new TreeSet<>(names);
    ColumnNames before = schemas.get(0);
    for (ColumnNames now : schemas) {
      allNames.addAll(belowRenamedParents(allNames, before, now.schema()));
      allNames.forEach(name -> allIds.addAll(now.all(name)));
      allNames.addAll(namesIn(now.schema(), allIds));
      before = now;
    }
    return new NamedColumn(given, List.copyOf(allIds), List.copyOf(allNames));
  }

  /** A field may be missing while its struct is renamed, and be added afterwards. */
  private static List<String> belowRenamedParents(
      Set<String> names, ColumnNames before, Schema now) {
    List<String> moved = new ArrayList<>();
    for (String name : names) {
      for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
        String rest = name.substring(dot);
        namesIn(now, before.all(name.substring(0, dot)))
            .forEach(parent -> moved.add(parent + rest));
      }
    }
    return moved;
  }

  /**
   * Follows a column that is allowed into the next schema. Only a field that is new under its name
   * can take the place of one that is gone, because one that is renamed to it was left out so far.
   *
   * @param lastOldId the highest field id before this schema
   */
  Stream<NamedColumn> allowedIn(ColumnNames schema, int lastOldId) {
    List<String> present = namesIn(schema.schema(), ids);
    if (!present.isEmpty()) {
      return Stream.of(new NamedColumn(given, ids, present));
    }
    Types.NestedField field = names.isEmpty() ? null : schema.one(names.get(0));
    if (field == null) {
      return Stream.of(this);
    }
    if (field.fieldId() <= lastOldId) {
      return Stream.of(new NamedColumn(given, ids, List.of()));
    }
    // Each leaf stands alone, so that a field that is added to an allowed struct stays out.
    return ColumnNames.leavesOf(field).stream()
        .map(
            leaf ->
                new NamedColumn(
                    given,
                    Stream.concat(ids.stream(), Stream.of(leaf)).toList(),
                    namesIn(schema.schema(), List.of(leaf))));
  }

  private static List<String> namesIn(Schema schema, Collection<Integer> ids) {
    return ids.stream().map(schema::findColumnName).filter(Objects::nonNull).toList();
  }
}
