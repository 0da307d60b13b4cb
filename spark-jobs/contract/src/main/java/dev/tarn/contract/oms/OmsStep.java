package dev.tarn.contract.oms;

/** What a job does to an operational metrics store. */
public enum OmsStep {
  INITIALIZE,
  CONFIGURE_PATHS,
  INGEST,
  PROCESS,
  /** Whatever is needed of the other four, in one driver. It never wipes. */
  REFRESH,
  /** Removes the history of one table. */
  FORGET;

  /** The job type that carries this step. */
  public String type() {
    return "OMS_" + name();
  }

  public boolean ingests() {
    return this == INGEST || this == REFRESH;
  }
}
