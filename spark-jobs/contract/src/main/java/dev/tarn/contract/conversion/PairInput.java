package dev.tarn.contract.conversion;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Limit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@link PairOptions} of a job or an entry, as its author wrote them. */
interface PairInput {
  @Nullable Method method();

  @Nullable Deletes deletes();

  @Nullable Double rewriteAbove();

  @Nullable String retain();

  @Nullable Integer retainCount();

  @Nullable Boolean mergeSmallFiles();

  @Nullable List<String> columns();

  @Nullable List<String> excludeColumns();

  @Nullable String branch();

  @Nullable List<String> tags();

  @Nullable List<PairOption> reset();

  /** Checks each option alone, and against the method that is named beside it. */
  default PairOptions toOptions(List<String> primaryKey, Faults faults) {
    PairOptions options =
        new PairOptions(
            method(),
            deletes(),
            rewriteAbove(),
            faults.parse("retain", retain(), Durations::parse),
            retainCount(),
            mergeSmallFiles(),
            primaryKey,
            columnNames("columns", columns(), faults),
            columnNames("excludeColumns", excludeColumns(), faults),
            faults.parse("branch", branch(), PairInput::branchName),
            SyncInput.names("tags", tags(), faults),
            requireNonNullElse(reset(), List.of()));
    if (options.method() == Method.CDC) {
      refuseForCdc(options, faults);
    }
    checkColumns(options, faults);
    Double share = options.rewriteAbove();
    if (share != null && (share < 0 || share > 1)) {
      faults.add("rewriteAbove", "must be a share from 0 to 1, but is " + share);
    }
    Integer count = options.retainCount();
    if (count != null && count < 0) {
      faults.add("retainCount", "must be 0 or more, but is " + count);
    }
    options.reset().stream()
        .filter(options::hasValue)
        .forEach(
            option -> faults.add("reset", "names " + option + ", which is also given a value"));
    return options;
  }

  private static List<String> columnNames(
      String field, @Nullable List<String> names, Faults faults) {
    List<String> given = SyncInput.names(field, names, faults);
    if (given.stream().anyMatch(name -> !name.isEmpty() && name.isBlank())) {
      faults.add(field, "must not hold a blank name");
    }
    return given;
  }

  private static String branchName(String name) {
    if (Limit.NAME.check(name).isBlank()) {
      throw new IllegalArgumentException("must not be empty; give main or default to follow main");
    }
    return name;
  }

  private static void checkColumns(PairOptions options, Faults faults) {
    if (!options.columns().isEmpty() && !options.excludeColumns().isEmpty()) {
      faults.add("columns", "cannot be combined with excludeColumns; give one of them");
    }
    String fault = options.faultOfColumns();
    if (fault != null) {
      faults.add(options.columnsField(), fault);
    }
  }

  private static void refuseForCdc(PairOptions options, Faults faults) {
    String only = "applies only to REGISTER and MIRROR";
    if (Boolean.TRUE.equals(options.mergeSmallFiles())) {
      faults.add("mergeSmallFiles", only);
    }
    if (options.deletes() != null && options.deletes() != Deletes.REWRITE) {
      faults.add("deletes", options.deletes() + " " + only);
    }
    if (options.rewriteAbove() != null) {
      faults.add("rewriteAbove", only);
    }
  }
}
