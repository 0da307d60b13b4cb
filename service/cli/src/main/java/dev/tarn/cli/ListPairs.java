package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.HealthState;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pairs", description = "List the sources and their CoW tables.")
final class ListPairs implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "<name>",
      description = "A part of either table's full name, such as lake.sales or orders.")
  @Nullable String name;

  @Option(names = "--catalog", description = "Only sources in this catalog.")
  @Nullable String catalog;

  @Option(names = "--schema", description = "Only sources in this schema.")
  @Nullable String schema;

  @Option(names = "--table", description = "Only sources of exactly this name.")
  @Nullable String table;

  @Option(names = "--engine", description = "Only pairs on this engine.")
  @Nullable String engine;

  @Option(
      names = "--health",
      split = ",",
      paramLabel = "<health>",
      description = "OK, PENDING, STALE or FAILING.")
  List<HealthState> health = new ArrayList<>();

  @Option(
      names = "--schedule",
      paramLabel = "<name or id>",
      description = "Only pairs that this schedule syncs.")
  @Nullable String schedule;

  @Option(
      names = "--sort",
      paramLabel = "<field>",
      description =
          "source, cowTable, health, lagSeconds, lastSyncedAt, oldestPinAt, retainedBytes, method, deletes or engine. A minus reverses it: --sort=-lagSeconds. Default: source.")
  String sort = "source";

  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    List<ConvertedTable> pairs = remote.call(this::fetch);
    output.print(pairs, pairs.isEmpty() ? none() : table(pairs));
    return 0;
  }

  private List<ConvertedTable> fetch(Service service) throws ApiException {
    UUID scheduleId = schedule == null ? null : service.schedules().getSchedule(schedule).getId();
    String part = name == null ? null : name.replaceFirst("\\*$", "");
    return service.pairs(
        (api, limit, cursor) ->
            api.listConvertedTables(
                engine, catalog, schema, table, limit, cursor, health, part, scheduleId, sort));
  }

  private String none() {
    return name == null
        ? "No pair was found. 'tarn convert' and 'tarn follow' make them."
        : "No pair was found with '" + name + "' in a name. 'tarn pairs' lists them all.";
  }

  static TextTable<?> table(List<ConvertedTable> pairs) {
    boolean allLocal = pairs.stream().allMatch(pair -> pair.getEngine().equals("local"));
    return TextTable.of(pairs)
        .column("SOURCE", LakeName::source)
        .column("COW TABLE", ListPairs::cowTable)
        .column("HEALTH", ConvertedTable::getHealth)
        .columnIfAny("ENGINE", pair -> allLocal ? null : pair.getEngine())
        .column("METHOD", ConvertedTable::getMethod)
        .column("DELETES", ConvertedTable::getDeletes)
        .columnIfAny("LAG", pair -> Cells.lag(pair.getLagSeconds()))
        .column("LAST SYNC", pair -> Cells.time(pair.getLastSyncedAt()))
        .columnIfAny("SHOWS", Cells::shows)
        .messages("REASON", ConvertedTable::getHealthReason);
  }

  /** One that lies beside its source goes by its last name. */
  private static String cowTable(ConvertedTable pair) {
    LakeName cow = LakeName.cowTable(pair);
    boolean beside = cow.wholeSchema().equals(LakeName.source(pair).wholeSchema());
    return beside ? requireNonNullElse(cow.table(), "") : cow.toString();
  }
}
