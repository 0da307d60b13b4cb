package dev.tarn.contract.conversion;

/** The name of one of the {@link PairOptions}. */
public enum PairOption {
  METHOD,
  DELETES,
  REWRITE_ABOVE,
  RETAIN,
  RETAIN_COUNT,
  MERGE_SMALL_FILES,
  PRIMARY_KEY,
  COLUMNS,
  EXCLUDE_COLUMNS,
  BRANCH,
  TAGS
}
