package dev.tarn.insights;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Names;
import dev.tarn.contract.oms.OmsSchemaChange.SchemaChangeKind;
import dev.tarn.oms.JsonRows;
import dev.tarn.oms.Selection;
import dev.tarn.oms.StoreHealth;
import dev.tarn.oms.StoreReads;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
record InsightController(StoreReads reads, StoreHealth stores, JsonRows rows, Clock clock) {
  private static final int RANKING = 10;
  private static final String TOP = "The length of each ranking. Default: 10.";
  private static final String PERIOD = "minute, hour, day (the default), week or month.";

  private static final String WORDS =
      "Words, in any letter case. Each must be a part of database.table";

  @GetMapping("/activity")
  @Operation(
      summary =
          "Commits, rows and bytes over time; the busiest tables; the slowest and largest writes")
  Activity getActivity(
      @PathVariable String store,
      Selection selection,
      @Parameter(description = PERIOD) @RequestParam(required = false) @Nullable String interval,
      @Parameter(description = TOP) @RequestParam(required = false) @Nullable Integer limit) {
    return rank(
        store, selection, limit, queries -> Activity.of(queries, parseInterval(interval, queries)));
  }

  @GetMapping("/growth")
  @Operation(summary = "Size and file count over time, per table and database")
  Growth getGrowth(
      @PathVariable String store,
      Selection selection,
      @Parameter(description = PERIOD) @RequestParam(required = false) @Nullable String interval,
      @Parameter(description = TOP) @RequestParam(required = false) @Nullable Integer limit) {
    return rank(
        store, selection, limit, queries -> Growth.of(queries, parseInterval(interval, queries)));
  }

  @GetMapping("/writers")
  @Operation(
      summary = "The most active users, clusters and engines, and the tables that each changed")
  Writers getWriters(
      @PathVariable String store,
      Selection selection,
      @Parameter(description = TOP) @RequestParam(required = false) @Nullable Integer limit) {
    return rank(store, selection, limit, Writers::of);
  }

  @GetMapping("/audit")
  @Operation(summary = "What changed a table and when, newest first")
  Page<AuditEntry> getAudit(
      @PathVariable String store,
      Selection selection,
      @Parameter(example = "DELETE") @RequestParam(required = false) @Nullable String operation,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      @Parameter(description = "Who made the commit, in any letter case.")
          @RequestParam(required = false)
          @Nullable String user,
      @Parameter(description = WORDS + ", the operation, the mode or the user.")
          @RequestParam(required = false)
          @Nullable String search,
      Caller caller) {
    return read(
        store,
        selection,
        limit,
        cursor,
        queries -> AuditEntry.page(queries, operation, user, new Search(search), caller));
  }

  @GetMapping("/schema-changes")
  @Operation(
      summary =
          "Which commit changed a column, the protocol or a property, and who made it, newest first")
  Page<SchemaChange> getSchemaChanges(
      @PathVariable String store,
      Selection selection,
      @RequestParam(required = false) @Nullable List<SchemaChangeKind> kind,
      @Parameter(
              description = "A column by its old or new name, or a property, in any letter case.")
          @RequestParam(required = false)
          @Nullable String column,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      @Parameter(description = WORDS + ", the column or property, or the user.")
          @RequestParam(required = false)
          @Nullable String search,
      Caller caller) {
    List<SchemaChangeKind> kinds = requireNonNullElse(kind, List.of());
    return read(
        store,
        selection,
        limit,
        cursor,
        queries -> SchemaChange.page(queries, kinds, column, new Search(search), caller));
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
    return read(store, selection, limit, cursor, TableLayout::page);
  }

  @GetMapping("/health")
  @Operation(
      summary =
          "Tables ranked by small files, hidden rows, removed files and unusual silence, with the SQL that mends each",
      description = "As of \"to\"; \"from\" has no effect.")
  Health getHealth(
      @PathVariable String store,
      Selection selection,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      @Parameter(description = WORDS + ".") @RequestParam(required = false)
          @Nullable String search) {
    Instant now = clock.instant();
    Instant time = selection.to() != null && selection.to().isBefore(now) ? selection.to() : now;
    return read(
        store,
        selection,
        limit,
        cursor,
        queries -> Health.of(queries, new Search(search), time, stores.freshness(store)));
  }

  private <T> T rank(
      String store,
      Selection selection,
      @Nullable Integer limit,
      Function<InsightQueries, T> question) {
    return read(store, selection, requireNonNullElse(limit, RANKING), null, question);
  }

  private <T> T read(
      String store,
      Selection selection,
      @Nullable Integer limit,
      @Nullable String cursor,
      Function<InsightQueries, T> question) {
    return reads.read(
        store,
        id -> {
          Map<String, Object> parameters = selection.parameters(id);
          int checked = Paging.of(limit, null).limit();
          parameters.put("limit", checked);
          return question.apply(
              new InsightQueries(rows, selection, parameters, Paging.of(checked, cursor)));
        });
  }

  private static Interval parseInterval(@Nullable String name, InsightQueries queries) {
    Interval interval =
        Faults.check(
            faults ->
                requireNonNullElse(
                    faults.parse("interval", name, given -> Names.oneOf(Interval.values(), given)),
                    Interval.DAY));
    queries.parameters().put("interval", interval.toString());
    return interval;
  }
}
