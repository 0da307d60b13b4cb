package dev.tarn.insights;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Names;
import dev.tarn.oms.JsonRows;
import dev.tarn.oms.Selection;
import dev.tarn.oms.Stores;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/oms/stores/{store}/insights")
@Tag(
    name = "Insights",
    description = "Answers from a store's processed commits, with no Spark job.")
class InsightController {
  private static final int RANKING = 10;
  private static final String TOP = "The length of each ranking. Default: 10.";
  private static final String PERIOD = "minute, hour, day (the default), week or month.";

  private final Stores stores;
  private final JsonRows rows;
  private final Clock clock;

  InsightController(Stores stores, JsonRows rows, Clock clock) {
    this.stores = stores;
    this.rows = rows;
    this.clock = clock;
  }

  @GetMapping("/activity")
  @Operation(
      summary =
          "Commits, rows and bytes over time; the busiest tables; the slowest and largest writes")
  Activity getActivity(
      @PathVariable String store,
      Selection selection,
      @Parameter(description = PERIOD) @RequestParam(required = false) @Nullable String interval,
      @Parameter(description = TOP) @RequestParam(required = false) @Nullable Integer limit) {
    Questions ask = ask(store, selection, requireNonNullElse(limit, RANKING));
    return Activity.of(ask, by(interval, ask));
  }

  @GetMapping("/growth")
  @Operation(summary = "Size and file count over time, per table and database")
  Growth getGrowth(
      @PathVariable String store,
      Selection selection,
      @Parameter(description = PERIOD) @RequestParam(required = false) @Nullable String interval,
      @Parameter(description = TOP) @RequestParam(required = false) @Nullable Integer limit) {
    Questions ask = ask(store, selection, requireNonNullElse(limit, RANKING));
    return Growth.of(ask, by(interval, ask));
  }

  @GetMapping("/writers")
  @Operation(
      summary = "The most active users, clusters and engines, and the tables that each changed")
  Writers getWriters(
      @PathVariable String store,
      Selection selection,
      @Parameter(description = TOP) @RequestParam(required = false) @Nullable Integer limit) {
    return Writers.of(ask(store, selection, requireNonNullElse(limit, RANKING)));
  }

  @GetMapping("/audit")
  @Operation(summary = "What changed a table and when, newest first")
  Page<AuditEntry> getAudit(
      @PathVariable String store,
      Selection selection,
      @Parameter(example = "DELETE") @RequestParam(required = false) @Nullable String operation,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      Caller caller) {
    return AuditEntry.page(
        ask(store, selection, limit), requireNonNullElse(operation, ""), offset(cursor), caller);
  }

  @GetMapping("/layout")
  @Operation(
      summary = "Each table's size, columns of its layout and last upkeep, the largest first",
      description = "As of \"to\"; \"from\" has no effect.")
  Page<TableLayout> getLayout(
      @PathVariable String store,
      Selection selection,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor) {
    return TableLayout.page(ask(store, selection, limit), offset(cursor));
  }

  @GetMapping("/health")
  @Operation(
      summary =
          "Tables ranked by small files, hidden rows and unusual silence, with the SQL that mends each",
      description = "As of \"to\"; \"from\" has no effect.")
  Health getHealth(
      @PathVariable String store,
      Selection selection,
      @RequestParam(required = false) @Nullable Integer limit) {
    Instant now = clock.instant();
    return Health.of(
        ask(store, selection, limit),
        selection.to() != null && selection.to().isBefore(now) ? selection.to() : now);
  }

  private Questions ask(String store, Selection selection, @Nullable Integer limit) {
    Map<String, Object> parameters = selection.parameters(stores.id(store));
    int checked = Paging.of(limit, null).limit();
    parameters.put("limit", checked);
    return new Questions(rows, parameters, checked);
  }

  private static Interval by(@Nullable String name, Questions ask) {
    Faults faults = new Faults();
    Interval interval =
        requireNonNullElse(
            faults.parse("interval", name, given -> Names.oneOf(Interval.values(), given)),
            Interval.DAY);
    faults.throwIfAny();
    ask.parameters().put("interval", interval.toString());
    return interval;
  }

  private static long offset(@Nullable String cursor) {
    return requireNonNullElse(Paging.of(null, cursor).after(), 0L);
  }
}
