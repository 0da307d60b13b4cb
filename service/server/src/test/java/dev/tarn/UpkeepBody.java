package dev.tarn;

import java.util.List;
import java.util.Map;

/** A request for upkeep. */
public final class UpkeepBody extends JobBody<UpkeepBody> {
  private UpkeepBody() {
    super(UpkeepBody::new, "upkeep");
  }

  /** Of a schema in the catalog "lake". */
  public static UpkeepBody upkeep(String schema, String... exclude) {
    return new UpkeepBody()
        .with("tables", List.of(Map.of("catalog", "lake", "schema", schema, "exclude", exclude)));
  }
}
