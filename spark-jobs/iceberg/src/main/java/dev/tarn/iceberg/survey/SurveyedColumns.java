package dev.tarn.iceberg.survey;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.columns.ColumnList;
import dev.tarn.iceberg.table.columns.LeftOut;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * What a mirror of a surveyed table would leave out, and how much smaller its files would be.
 *
 * @param lacking the names in the survey's list that the table lacks
 * @param leaves the ids of the table's fields that have values
 */
record SurveyedColumns(LeftOut leftOut, List<String> lacking, Set<Integer> leaves) {

  /** Refuses a list that a sync would refuse. */
  static SurveyedColumns of(SurveySpec spec, LoadedTable table) {
    boolean allows = !spec.columns().isEmpty();
    List<String> names = allows ? spec.columns() : spec.excludeColumns();
    if (names.isEmpty()) {
      return new SurveyedColumns(LeftOut.NONE, List.of(), Set.of());
    }
    ColumnList list = ColumnList.bind(allows, names, null, table.metadata());
    list.requireFound(spec.table() == null ? List.of() : names, table.metadata());
    LeftOut leftOut = list.leftOutOf(table.metadata());
    leftOut.requirePossible(table);
    return new SurveyedColumns(leftOut, list.lacking(), leavesOf(table.metadata().schema()));
  }

  private static Set<Integer> leavesOf(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .filter(field -> !field.type().isNestedType())
        .map(Types.NestedField::fieldId)
        .collect(Collectors.toSet());
  }

  boolean leavesOutAny() {
    return !leftOut.ids().isEmpty();
  }

  /** The columns whose sizes the entry lacks, as all do in Avro, count as equally large. */
  long bytesOfCopy(ListedFile file) {
    if (!leftOut.isAny()) {
      return file.bytes();
    }
    Map<Integer, Long> sizes = requireNonNullElse(file.entry().columnSizes(), Map.of());
    long rest = file.bytes();
    long kept = 0;
    for (Map.Entry<Integer, Long> column : sizes.entrySet()) {
      rest -= column.getValue();
      kept += leaves.contains(column.getKey()) && isKept(column.getKey()) ? column.getValue() : 0;
    }
    List<Integer> unsized = leaves.stream().filter(id -> !sizes.containsKey(id)).toList();
    // If all have sizes, the rest is the footer and indexes, which have a part for each column.
    List<Integer> sharing = unsized.isEmpty() ? List.copyOf(leaves) : unsized;
    return kept
        + Math.max(0, rest) * sharing.stream().filter(this::isKept).count() / sharing.size();
  }

  private boolean isKept(int id) {
    return !leftOut.ids().contains(id);
  }
}
