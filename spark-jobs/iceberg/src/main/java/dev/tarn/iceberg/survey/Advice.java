package dev.tarn.iceberg.survey;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.input.Sizes;
import dev.tarn.iceberg.deletes.DeleteForecast.Loss;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LoadedTable;

/** How to convert a merge-on-read table, and why. */
record Advice(Method method, Deletes deletes, String reason) {
  static Advice of(LoadedTable table, SurveyedFiles all, SurveyedColumns columns) {
    Deletes deletes = deletesFor(table, all);
    String obstacle =
        columns.leftOut().isAny() ? "it leaves no column out." : RegisterObstacles.obstacle(table);
    long saved =
        all.firstSyncBytes(Method.MIRROR, deletes) - all.firstSyncBytes(Method.REGISTER, deletes);
    String register =
        obstacle != null
            ? "REGISTER is no choice here: " + obstacle
            : "REGISTER would save about %s by sharing the source's files, but a purge of its table can destroy the source."
                .formatted(Sizes.format(saved));
    return new Advice(
        Method.MIRROR,
        deletes,
        "%s MIRROR copies every file, and only reads the source. %s"
            .formatted(why(deletes, all), register));
  }

  /** Only equality deletes count: a reader that takes the other kinds can read the source. */
  private static Deletes deletesFor(LoadedTable table, SurveyedFiles all) {
    if (!isMost(all.only(Loss::touchedByKey), all)) {
      return Deletes.REWRITE;
    }
    return DeletePolicy.takesPositions(table) ? Deletes.POSITIONS : Deletes.VECTORS;
  }

  private static String why(Deletes deletes, SurveyedFiles all) {
    return switch (deletes) {
      case REWRITE -> whyRewrite(all) + " Its readers need no support for delete files.";
      case POSITIONS ->
          whyNotRewrite(all)
              + " POSITIONS writes small delete files instead. Its readers must support position deletes; for those that take only deletion vectors, choose VECTORS.";
      case VECTORS ->
          whyNotRewrite(all)
              + " VECTORS writes deletion vectors instead, which its readers must support. Format 3 takes no POSITIONS.";
    };
  }

  private static String whyRewrite(SurveyedFiles all) {
    SurveyedFiles touched = all.only(Loss::touched);
    if (touched.count() == 0) {
      return "No delete applies to a data file now, so REWRITE has nothing to rewrite; survey it again when that changes.";
    }
    if (!isMost(touched, all)) {
      return "Deletes may touch only %s, so REWRITE is cheap.".formatted(figures(touched, all));
    }
    SurveyedFiles byKey = all.only(Loss::touchedByKey);
    return "Deletes may touch %s, and REWRITE writes those again. ".formatted(figures(touched, all))
        + (byKey.count() == 0
            ? "All are by position, so a reader that takes such deletes may need no conversion."
            : "Equality deletes may touch only %s.".formatted(figures(byKey, all)));
  }

  private static String whyNotRewrite(SurveyedFiles all) {
    return "Equality deletes may touch %s, so REWRITE could write most of the table again at each sync."
        .formatted(figures(all.only(Loss::touchedByKey), all));
  }

  /** Goes by bytes, since a stream's many small files are cheap to write again. */
  private static boolean isMost(SurveyedFiles some, SurveyedFiles all) {
    return some.bytes() > all.bytes() / 2;
  }

  private static String figures(SurveyedFiles some, SurveyedFiles all) {
    return "%s of %s data files (%s of %s)"
        .formatted(
            some.count(), all.count(), Sizes.format(some.bytes()), Sizes.format(all.bytes()));
  }
}
