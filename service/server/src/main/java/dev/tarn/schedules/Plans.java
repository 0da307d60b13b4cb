package dev.tarn.schedules;

import dev.tarn.contract.access.Scopes;
import java.time.Duration;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What the schedules submit, for the features whose freshness follows from them. */
@Repository
public class Plans {
  private final JdbcClient jdbc;

  Plans(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** A schedule's job, as it was last checked. */
  public record Plan(
      String engine, String spec, List<String> worksOn, Scopes scopes, Duration interval) {}

  /** Paused ones too: a pause that was forgotten is what freshness is there to show. */
  public List<Plan> of(List<String> types) {
    return jdbc.sql(
            "SELECT engine, spec, works_on, scopes, interval_ms FROM schedule WHERE type IN (:types)")
        .param("types", types)
        .query(
            (row, i) ->
                new Plan(
                    row.getString("engine"),
                    row.getString("spec"),
                    List.of((String[]) row.getArray("works_on").getArray()),
                    Scopes.parse(List.of((String[]) row.getArray("scopes").getArray())),
                    Duration.ofMillis(row.getLong("interval_ms"))))
        .list();
  }
}
