package dev.tarn.iceberg.erase.check;

import com.google.common.collect.Sets;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.rows.RowReader;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** The columns and nested fields that a source had dropped when its erasure began. */
public final class DroppedColumns {
  private final FileWorkers workers;
  private final TableView source;
  private final Set<Integer> ids = new HashSet<>();

  DroppedColumns(FileWorkers workers, TableView source) {
    this.workers = workers;
    this.source = source;
    // The table may no longer have the schemas that had them.
    IntStream.rangeClosed(1, source.metadata().lastColumnId())
        .filter(id -> source.metadata().schema().findField(id) == null)
        .forEach(ids::add);
    if (!ids.isEmpty()) {
      ids.add(RowReader.UNMAPPED);
    }
  }

  boolean isEmpty() {
    return ids.isEmpty();
  }

  Set<Integer> among(Set<Integer> fields) {
    return Sets.intersection(fields, ids);
  }

  /** Those by which the spec partitions. Their values are in its files' entries and paths. */
  public Set<Integer> partitioning(@Nullable PartitionSpec spec) {
    return spec == null || ids.isEmpty()
        ? Set.of()
        : spec.fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(PartitionField::sourceId)
            .filter(ids::contains)
            .collect(Collectors.toSet());
  }

  /** Reads from the files' footers which fields they store. A file that is gone is left out. */
  Map<StoredEntry, Set<Integer>> fieldsIn(TableView table, List<StoredEntry> files) {
    Map<StoredEntry, Set<Integer>> fields = new HashMap<>();
    if (!files.isEmpty()) {
      SharedTable shared = workers.share(table);
      Iterator<List<Set<Integer>>> stored =
          workers.map(files, file -> 0, file -> fieldsIn(shared.get(), file)).iterator();
      files.forEach(file -> stored.next().forEach(own -> fields.put(file, own)));
    }
    return fields;
  }

  /** Returns their last names, without the fields of a column that was dropped whole. */
  public List<String> namesOf(Set<Integer> fields) {
    Set<String> names = new TreeSet<>();
    for (int id : fields) {
      names.add(
          source.schemas().stream()
              .flatMap(schema -> Stream.ofNullable(schema.findColumnName(id)))
              .findFirst()
              .orElse(
                  id == RowReader.UNMAPPED ? "(not in the name mapping)" : "(field " + id + ")"));
    }
    return names.stream()
        .filter(name -> names.stream().noneMatch(other -> name.startsWith(other + ".")))
        .toList();
  }

  /** Returns the one set of the file, or none if it is gone. */
  private static List<Set<Integer>> fieldsIn(Table table, StoredEntry file) {
    if (file.format() == FileFormat.PUFFIN) {
      return List.of(Set.of());
    }
    return table.io().newInputFile(file.location()).exists()
        ? List.of(new RowReader(table, table.schema()).storedIds(file.location(), file.format()))
        : List.of();
  }
}
