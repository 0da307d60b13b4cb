package dev.tarn;

/** A request for an erasure. */
public final class ErasureBody extends JobBody<ErasureBody> {
  private ErasureBody() {
    super(ErasureBody::new, "erasure");
  }

  /** Of a schema in the catalog "lake". */
  public static ErasureBody erasure(String schema) {
    return new ErasureBody().with("catalog", "lake").with("schema", schema);
  }
}
