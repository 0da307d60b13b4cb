package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.InsightsApi;
import dev.tarn.client.model.Activity;
import dev.tarn.client.model.Growth;
import dev.tarn.client.model.Health;
import dev.tarn.client.model.PageAuditEntry;
import dev.tarn.client.model.PageSchemaChange;
import dev.tarn.client.model.PageTableLayout;
import dev.tarn.client.model.SchemaChangeKind;
import dev.tarn.client.model.Writers;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(name = "insights", description = "Ask a metrics store about its Delta tables.")
final class Insights {
  private static final String INTERVAL = "minute, hour, day (the default), week or month.";
  private static final String CURSOR = "Go on where an earlier page ended.";

  @Parameters(
      arity = "0..1",
      paramLabel = "<store>",
      scope = ScopeType.INHERIT,
      description = "Default: the only store that there is.")
  @Nullable String store;

  @Option(
      names = "--from",
      paramLabel = "<time>",
      scope = ScopeType.INHERIT,
      description = "A UTC date, or a time such as 2026-03-01T12:00:00Z.")
  @Nullable OffsetDateTime from;

  @Option(
      names = "--to",
      paramLabel = "<time>",
      scope = ScopeType.INHERIT,
      description = "The end, which is left out.")
  @Nullable OffsetDateTime to;

  @Option(names = "--database", scope = ScopeType.INHERIT, description = "Only this database.")
  @Nullable String database;

  @Option(
      names = "--table",
      scope = ScopeType.INHERIT,
      description = "Only this table: its name, database.table or its puid.")
  @Nullable String table;

  @Option(
      names = "--limit",
      scope = ScopeType.INHERIT,
      description = "The length of each ranking (10), or of any other list (100).")
  @Nullable Integer limit;

  @Mixin Remote remote = new Remote();
  @Mixin Output output = new Output();

  private interface Question<T> {
    T ask(InsightsApi api, String store) throws ApiException;
  }

  @Command(description = "Commits, rows and bytes per period, and the busiest tables.")
  void activity(
      @Option(names = "--interval", paramLabel = "<interval>", description = INTERVAL)
          @Nullable String interval)
      throws ApiException, InterruptedException {
    Activity answer =
        ask((api, name) -> api.getActivity(name, from, to, database, table, interval, limit));
    output.print(answer, InsightTables.activity(answer));
  }

  @Command(description = "Size and file count per period.")
  void growth(
      @Option(names = "--interval", paramLabel = "<interval>", description = INTERVAL)
          @Nullable String interval)
      throws ApiException, InterruptedException {
    Growth answer =
        ask((api, name) -> api.getGrowth(name, from, to, database, table, interval, limit));
    output.print(answer, InsightTables.growth(answer));
  }

  @Command(description = "The most active users, clusters and engines.")
  void writers() throws ApiException, InterruptedException {
    Writers answer = ask((api, name) -> api.getWriters(name, from, to, database, table, limit));
    output.print(answer, InsightTables.writers(answer));
  }

  @Command(description = "Each commit, newest first.")
  void audit(
      @Option(names = "--operation", paramLabel = "<operation>", description = "Such as DELETE.")
          @Nullable String operation,
      @Option(names = "--user", paramLabel = "<user>", description = "Only this user's commits.")
          @Nullable String user,
      @Option(
              names = "--search",
              paramLabel = "<words>",
              description = "Parts of the table's name, the operation, the mode or the user.")
          @Nullable String search,
      @Option(names = "--cursor", paramLabel = "<cursor>", description = CURSOR)
          @Nullable String cursor)
      throws ApiException, InterruptedException {
    PageAuditEntry page =
        ask(
            (api, name) ->
                api.getAudit(
                    name, from, to, database, table, operation, limit, cursor, user, search));
    output.print(page, InsightTables.audit(page.getItems()));
    printCursor(page.getNext());
  }

  @Command(
      name = "schema-changes",
      description = "Who changed which column, protocol or property, newest first.")
  void schemaChanges(
      @Option(
              names = "--kind",
              paramLabel = "<kind>",
              split = ",",
              description = "Such as COLUMN_DROPPED.")
          @Nullable List<SchemaChangeKind> kinds,
      @Option(
              names = "--column",
              paramLabel = "<column>",
              description = "A column by its old or new name, or a property.")
          @Nullable String column,
      @Option(
              names = "--search",
              paramLabel = "<words>",
              description = "Parts of the table's name, the column or the user.")
          @Nullable String search,
      @Option(names = "--cursor", paramLabel = "<cursor>", description = CURSOR)
          @Nullable String cursor)
      throws ApiException, InterruptedException {
    PageSchemaChange page =
        ask(
            (api, name) ->
                api.getSchemaChanges(
                    name, from, to, database, table, kinds, column, limit, cursor, search));
    output.print(page, InsightTables.schemaChanges(page.getItems()));
    printCursor(page.getNext());
  }

  @Command(description = "Each table's size, files, columns and last upkeep.")
  void layout(
      @Option(names = "--cursor", paramLabel = "<cursor>", description = CURSOR)
          @Nullable String cursor)
      throws ApiException, InterruptedException {
    PageTableLayout page =
        ask((api, name) -> api.getLayout(name, from, to, database, table, limit, cursor));
    output.print(page, InsightTables.layout(page.getItems()));
    printCursor(page.getNext());
  }

  @Command(description = "Tables that need upkeep, with the reason and the SQL.")
  void health(
      @Option(
              names = "--search",
              paramLabel = "<words>",
              description = "Parts of the table's name.")
          @Nullable String search)
      throws ApiException, InterruptedException {
    Health answer =
        ask((api, name) -> api.getHealth(name, from, to, database, table, limit, null, search));
    output.print(answer, InsightTables.health(answer));
  }

  private <T> T ask(Question<T> question) throws ApiException, InterruptedException {
    return remote.call(
        service ->
            question.ask(
                new InsightsApi(service.client()),
                store != null ? store : Stores.only(service, "show insights")));
  }

  private static void printCursor(@Nullable String next) {
    if (next != null) {
      System.err.println("There is more: add --cursor " + next);
    }
  }
}
