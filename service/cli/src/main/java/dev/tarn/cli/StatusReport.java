package dev.tarn.cli;

import static dev.tarn.client.model.HealthState.FAILING;
import static dev.tarn.client.model.HealthState.OK;
import static dev.tarn.client.model.HealthState.PENDING;
import static dev.tarn.client.model.HealthState.STALE;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tarn.client.model.BlockedErasure;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.HealthState;
import dev.tarn.client.model.OmsStore;
import dev.tarn.client.model.Schedule;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The health of pairs, schedules and stores, and the erasures that are blocked. */
record StatusReport(
    List<ConvertedTable> pairs,
    List<Schedule> schedules,
    List<OmsStore> stores,
    List<BlockedErasure> blockedErasures) {
  private record Row(
      HealthState health,
      String kind,
      String name,
      @Nullable OffsetDateTime lastSuccess,
      @Nullable Double lagSeconds,
      int failures,
      @Nullable String shows,
      @Nullable String reason) {}

  /** PENDING does not fail the command: nothing has gone wrong yet. */
  int exitStatus() {
    return count(FAILING) + count(STALE) + blockedErasures.size() == 0 ? 0 : 1;
  }

  StatusReport notOk() {
    return new StatusReport(
        pairs.stream().filter(pair -> pair.getHealth() != OK).toList(),
        schedules.stream().filter(schedule -> schedule.getHealth() != OK).toList(),
        stores.stream().filter(store -> store.getHealth() != OK).toList(),
        blockedErasures);
  }

  @JsonIgnore
  boolean isEmpty() {
    return pairs.isEmpty() && schedules.isEmpty() && stores.isEmpty() && blockedErasures.isEmpty();
  }

  /** The worst come first. */
  String table() {
    List<Row> rows = rows();
    rows.sort(comparing(Row::health).reversed().thenComparing(Row::kind).thenComparing(Row::name));
    TextTable<Row> table =
        TextTable.of(rows)
            .column("HEALTH", Row::health)
            .column("KIND", Row::kind)
            .column("NAME", Row::name)
            .column("LAST SUCCESS", row -> Cells.time(row.lastSuccess()));
    if (pairs.stream().anyMatch(ConvertedTable::getFollowed)) {
      table.column("LAG", row -> Cells.lag(row.lagSeconds()));
    }
    return table
        .column("FAILURES", Row::failures)
        .columnIfAny("SHOWS", Row::shows)
        .messages("REASON", Row::reason)
        .unlessEmpty();
  }

  String blocked() {
    return TextTable.of(blockedErasures)
        .column("ERASURE BLOCKED", BlockedErasure::getTable)
        .column("SINCE", table -> Cells.time(table.getSince()))
        .column("JOB", BlockedErasure::getJobId)
        .column(
            "BY",
            table ->
                Cells.list(
                    table.getBlockers().stream()
                        .map(blocker -> blocker.getKind() + " " + blocker.getName())
                        .toList()))
        .unlessEmpty();
  }

  /** One line on the followed pairs, however many they are. Empty if there are none. */
  String lag() {
    List<ConvertedTable> followed = pairs.stream().filter(ConvertedTable::getFollowed).toList();
    if (followed.isEmpty()) {
      return "";
    }
    long unknown = followed.stream().filter(pair -> pair.getLagSeconds() == null).count();
    List<String> behind =
        followed.stream()
            .filter(pair -> knownLag(pair) > 0)
            .sorted(comparingDouble(StatusReport::knownLag).reversed())
            .map(pair -> name(pair) + " by " + Cells.lag(pair.getLagSeconds()))
            .toList();
    return "Followed pairs: %s up to date%s, %s behind%s\n"
        .formatted(
            followed.size() - behind.size() - unknown,
            unknown == 0 ? "" : ", " + unknown + " with unknown lag",
            behind.size(),
            behind.isEmpty() ? "" : " (" + Cells.firstFew(behind) + ")");
  }

  private static double knownLag(ConvertedTable pair) {
    return requireNonNullElse(pair.getLagSeconds(), 0.0);
  }

  String summary() {
    return "%s failing, %s stale, %s OK%s (pairs: %s, schedules: %s, stores: %s)"
        .formatted(
            count(FAILING),
            count(STALE),
            count(OK),
            count(PENDING) == 0 ? "" : ", " + count(PENDING) + " pending",
            pairs.size(),
            schedules.size(),
            stores.size());
  }

  private long count(HealthState health) {
    return rows().stream().filter(row -> row.health() == health).count();
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (ConvertedTable pair : pairs) {
      rows.add(
          new Row(
              pair.getHealth(),
              "pair",
              name(pair),
              pair.getLastSyncedAt(),
              pair.getLagSeconds(),
              pair.getFailuresInARow(),
              Cells.shows(pair),
              pair.getHealthReason()));
    }
    for (Schedule schedule : schedules) {
      rows.add(
          new Row(
              schedule.getHealth(),
              "schedule",
              schedule.getName(),
              schedule.getLastSucceededAt(),
              null,
              schedule.getFailuresInARow(),
              null,
              schedule.getHealthReason()));
    }
    for (OmsStore store : stores) {
      rows.add(
          new Row(
              store.getHealth(),
              "store",
              store.getName(),
              store.getLastRefreshedAt(),
              null,
              store.getFailuresInARow(),
              null,
              store.getHealthReason()));
    }
    return rows;
  }

  /** The CoW table's name is unique on an engine, and is what drop and forget take. */
  private static String name(ConvertedTable pair) {
    return LakeName.cowTable(pair)
        + (pair.getEngine().equals("local") ? "" : " on " + pair.getEngine());
  }
}
