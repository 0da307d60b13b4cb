package dev.tarn.iceberg.survey;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.deletes.DeleteForecast.Loss;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import java.util.List;
import java.util.function.Predicate;

/** Data files of a surveyed table, and about how many bytes a first sync would write for them. */
record SurveyedFiles(List<Loss> files) {

  SurveyedFiles only(Predicate<Loss> wanted) {
    return new SurveyedFiles(files.stream().filter(wanted).toList());
  }

  long count() {
    return files.size();
  }

  long bytes() {
    return files.stream().mapToLong(Loss::bytes).sum();
  }

  long firstSyncBytes(Method method, Deletes deletes) {
    DeletePolicy choice = DeletePolicy.of(deletes);
    return Math.round(files.stream().mapToDouble(file -> written(file, method, choice)).sum());
  }

  private static double written(Loss file, Method method, DeletePolicy choice) {
    double ifKept = method == Method.REGISTER ? 0 : (double) file.copyBytes();
    double ifHit =
        choice.rewrites(file.rows(), file.lost())
            ? (double) file.copyBytes()
                * (double) (file.rows() - file.lost())
                / (double) file.rows()
            : ifKept + (double) choice.deleteFileBytes(file.rows(), file.lost());
    return file.chance() * ifHit + (1 - file.chance()) * ifKept;
  }
}
