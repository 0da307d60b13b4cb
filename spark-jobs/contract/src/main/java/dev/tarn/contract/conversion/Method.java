package dev.tarn.contract.conversion;

/** How a CoW table is kept. */
public enum Method {
  /** It shares the source's clean data files. */
  REGISTER,
  /** It is an independent copy, into which changes are merged by key. */
  CDC,
  /** It is an independent copy, kept file by file. */
  MIRROR
}
