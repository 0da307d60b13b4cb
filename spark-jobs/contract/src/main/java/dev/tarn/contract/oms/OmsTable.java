package dev.tarn.contract.oms;

import java.util.Locale;

/** The tables of a store, in the order of their creation. */
public enum OmsTable {
  SOURCE_CONFIG("source.config.table"),
  PATH_CONFIG("path.config.table"),
  RAW_ACTIONS("raw.action.table"),
  COMMIT_INFO_SNAPSHOTS("commitinfo.snapshot.table"),
  FILE_LIFETIMES("file.lifetime.table"),
  ACTION_SNAPSHOTS("action.snapshot.table"),
  PROCESSED_HISTORY("processed.history.table");

  private final String confKey;

  OmsTable(String confKey) {
    this.confKey = confKey;
  }

  /** The setting that gives the table another name. */
  public String confKey() {
    return confKey;
  }

  public String defaultName() {
    return name().replace("_", "").toLowerCase(Locale.ROOT);
  }
}
