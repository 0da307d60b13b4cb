package dev.tarn.iceberg.survey;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.survey.SurveyResult;
import dev.tarn.contract.survey.SurveyResult.DeleteFiles;
import dev.tarn.contract.survey.SurveyResult.SurveyStatus;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.iceberg.deletes.DeleteForecast;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.SkipReasons;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.upkeep.Backlog;
import dev.tarn.iceberg.upkeep.UpkeepGoal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Surveys one table. It reads manifests, and opens no data or delete file. */
final class TableSurvey {
  private TableSurvey() {}

  static SurveyResult of(LoadedTable table, SurveySpec spec) {
    SurveyedColumns columns = SurveyedColumns.of(spec, table);
    boolean needsConversion = table.isMergeOnRead() || columns.leavesOutAny();
    if (needsConversion) {
      SourceTables.requireConvertible(table);
    }
    List<ListedDelete> deletes = table.view().deleteFiles(table.head());
    SurveyedFiles all =
        new SurveyedFiles(DeleteForecast.of(table.view(), deletes, columns::bytesOfCopy));
    SurveyedFiles touched = all.only(DeleteForecast.Loss::touched);
    Advice advice = needsConversion ? Advice.of(table, all, columns) : null;
    Deletes upkeep = upkeepFor(table, advice);
    String reason =
        advice == null
            ? SkipReasons.NOT_MERGE_ON_READ + " It needs no conversion."
            : advice.reason();
    return new SurveyResult(
        table.name().catalog(),
        table.name().schema().toString(),
        table.name().table(),
        SurveyStatus.SURVEYED,
        table.metadata().formatVersion(),
        all.count(),
        all.bytes(),
        byKind(deletes),
        touched.count(),
        (double) touched.count() / (double) Math.max(1, all.count()),
        advice == null ? null : all.firstSyncBytes(advice.method(), advice.deletes()),
        advice == null ? null : advice.method(),
        advice == null ? null : advice.deletes(),
        upkeep,
        reason
            + (columns.lacking().isEmpty()
                ? ""
                : " It has no column %s.".formatted(String.join(", ", columns.lacking())))
            + (upkeep == null ? "" : " " + whyUpkeep(upkeep, deletes, columns)),
        null);
  }

  /** Returns null if upkeep would leave the table as it is, or refuse it. */
  private static @Nullable Deletes upkeepFor(LoadedTable table, @Nullable Advice advice) {
    Deletes deletes = advice == null ? Deletes.REWRITE : advice.deletes();
    return SourceTables.obstacle(table) == null
            && Backlog.of(table, UpkeepGoal.of(DeletePolicy.of(deletes))).hasWork()
        ? deletes
        : null;
  }

  private static String whyUpkeep(
      Deletes upkeep, List<ListedDelete> deletes, SurveyedColumns columns) {
    if (deletes.isEmpty()) {
      return "Upkeep would merge its small files.";
    }
    return "If you may change the table itself, upkeep with %s does this in place, with no second table%s."
        .formatted(upkeep, columns.leavesOutAny() ? ", but leaves no column out" : "");
  }

  private static DeleteFiles byKind(List<ListedDelete> deletes) {
    long vectors = deletes.stream().filter(ListedDelete::isVector).count();
    long equality = deletes.stream().filter(ListedDelete::isEquality).count();
    return new DeleteFiles(deletes.size() - equality - vectors, equality, vectors);
  }
}
