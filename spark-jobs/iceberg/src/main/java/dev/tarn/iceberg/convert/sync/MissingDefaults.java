package dev.tarn.iceberg.convert.sync;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.rows.RowReader;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Finds the files that lack a column whose default value the CoW table's readers would not supply,
 * so that a copy must store it. Format 2 has no defaults, and Iceberg's ORC reader applies none.
 */
public final class MissingDefaults {
  private final SyncRun run;
  private final Set<Integer> withDefault;
  private final boolean areDeclared;

  public MissingDefaults(SyncRun run) {
    CowTable base = run.base();
    this.run = run;
    this.withDefault = withDefault(base.columns().shown(run.source().metadata().schema()));
    this.areDeclared = withDefault(base.shownSchema()).equals(withDefault);
  }

  /** Returns those of the source's files. */
  public List<SourceFile> among(List<SourceFile> files) {
    if (withDefault.isEmpty()) {
      return List.of();
    }
    Set<String> lacking =
        lacking(run.source().view(), files.stream().map(SourceFile::file).toList());
    return files.stream().filter(file -> lacking.contains(file.location())).toList();
  }

  /** Returns the locations of those that the last sync listed, before the column was added. */
  public Set<String> inLastSync() {
    Snapshot last = run.base().lastPublished();
    Schema then = last == null ? null : run.base().metadata().schemasById().get(last.schemaId());
    return last == null
            || then == null
            || withDefault.stream().allMatch(id -> then.findField(id) != null)
        ? Set.of()
        : lacking(run.listed().draft(), Listed.only(ListedFile.class, run.listed().of(last)));
  }

  private Set<String> lacking(TableView table, List<ListedFile> all) {
    List<ListedFile> files =
        all.stream()
            .filter(file -> !areDeclared || file.entry().format() == FileFormat.ORC)
            .map(ListedFile::withoutStatistics)
            .toList();
    if (files.isEmpty()) {
      return Set.of();
    }
    SharedTable shared = run.workers().share(table);
    Set<Integer> wanted = withDefault;
    List<Boolean> complete =
        run.workers().map(files, file -> 0, file -> idsIn(file, shared.get()).containsAll(wanted));
    Set<String> lacking = new HashSet<>();
    for (int i = 0; i < files.size(); i++) {
      if (!complete.get(i)) {
        lacking.add(files.get(i).location());
      }
    }
    return lacking;
  }

  private static Set<Integer> idsIn(ListedFile file, Table table) {
    return new RowReader(table, table.schema()).storedIds(file.location(), file.entry().format());
  }

  private static Set<Integer> withDefault(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .filter(field -> field.initialDefault() != null)
        .map(Types.NestedField::fieldId)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
