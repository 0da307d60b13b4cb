package dev.tarn.iceberg.convert.pairs;

import com.google.common.collect.Lists;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.columns.ColumnNames;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a schema entry's list of columns if it has a name that none of the entry's tables has.
 * Each table may lack some, so otherwise a mistyped name would leave nothing out.
 */
public final class UnknownColumns {
  private static final int LOADED_AT_ONCE = 16;

  private record Question(
      String catalog, Namespace schema, List<String> exclude, PairOptions options) {}

  private final SeenTables seen;
  private final Map<Question, Optional<TableFailure>> answers = new HashMap<>();

  public UnknownColumns(SeenTables seen) {
    this.seen = seen;
  }

  /** A pair that has the list passed before, and a column may have been dropped since. */
  public void requireNone(SyncEntry entry, TablePair pair) {
    PairOptions options = pair.options().pair();
    if (!options.choosesColumns()) {
      return;
    }
    SeenTables.Cow cow = seen.cow(pair.target());
    TableFailure refusal =
        cow != null && cow.storedLists().contains(options) ? null : answer(entry, pair);
    if (refusal != null) {
      throw refusal;
    }
  }

  private synchronized @Nullable TableFailure answer(SyncEntry entry, TablePair pair) {
    return answers
        .computeIfAbsent(
            new Question(entry.catalog(), entry.schema(), entry.exclude(), pair.options().pair()),
            absent -> Optional.ofNullable(search(entry, pair)))
        .orElse(null);
  }

  /** Starts with the pair's own source, and stops as soon as every name is found. */
  private @Nullable TableFailure search(SyncEntry entry, TablePair pair) {
    PairOptions options = pair.options().pair();
    List<String> names = options.listedColumns();
    List<String> unknown = new ArrayList<>(lacking(pair.source(), names));
    List<String> tables =
        unknown.isEmpty()
            ? List.of()
            : seen.tablesOf(entry.catalog(), entry.schema()).stream()
                .filter(table -> entry.excluding(table) == null)
                .toList();
    AtomicReference<@Nullable TableFailure> unread = new AtomicReference<>();
    for (List<String> batch : Lists.partition(tables, LOADED_AT_ONCE)) {
      TableFiles.mapInParallel(
              batch,
              table -> {
                try {
                  return lacking(entry.source(table), names);
                } catch (RuntimeException e) {
                  unread.set(TableFailure.of(e));
                  return names;
                }
              })
          .forEach(unknown::retainAll);
      if (unknown.isEmpty()) {
        break;
      }
    }
    if (unknown.isEmpty()) {
      return null;
    }
    String reason =
        "no table of its entry for %s.%s has the column '%s', which %s names."
            .formatted(
                Namespace.quote(entry.catalog()),
                entry.schema(),
                String.join("' or '", unknown),
                options.columnsField());
    TableFailure failure = unread.get();
    return failure == null
        ? ErrorCode.BAD_OPTIONS.because(reason)
        : failure.code().because(reason + " But not all could be loaded: " + failure.getMessage());
  }

  private List<String> lacking(TableName name, List<String> columns) {
    LoadedTable table = seen.load(name);
    return table == null || SourceTables.isMadeByTarn(table)
        ? columns
        : columns.stream()
            .filter(column -> !ColumnNames.hasOrHad(table.metadata(), column))
            .toList();
  }
}
