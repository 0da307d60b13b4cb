package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.OmsOperation;
import dev.tarn.client.model.OmsUpkeepRequest;
import dev.tarn.client.model.OmsUpkeepResult;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "upkeep",
    description = {
      "Run Delta's OPTIMIZE and REORG for a store's findings, the worst first.",
      "It changes no row. The findings clear at the store's next refresh."
    },
    sortOptions = false)
final class OmsUpkeep implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "<store>",
      description = "Default: the only store that there is.")
  @Nullable String store;

  @Option(
      names = "--table",
      paramLabel = "<table>",
      description = "Only this table: its name, database.table or its puid. Repeat it for more.")
  @Nullable List<String> tables;

  @Option(
      names = "--operation",
      split = ",",
      paramLabel = "<operation>",
      description =
          "OPTIMIZE, REORG or VACUUM (admins), which deletes removed files for good. Default: OPTIMIZE,REORG.")
  @Nullable List<OmsOperation> operations;

  @Option(
      names = "--max-bytes",
      paramLabel = "<size>",
      converter = SizeFlag.class,
      description = "The most that a run rewrites, such as 20GB. Default: no bound.")
  @Nullable Long maxBytes;

  @Option(names = "--dry-run", description = "Print the ranked plan, and change nothing.")
  @Nullable Boolean dryRun;

  @Mixin JobFlags job = new JobFlags();
  @Mixin JobRun run = new JobRun();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    OmsUpkeepRequest request =
        new OmsUpkeepRequest()
            .tables(tables)
            .operations(operations)
            .maxBytes(maxBytes)
            .dryRun(dryRun)
            .conf(job.conf)
            .labels(job.labels)
            .timeout(job.timeout)
            .priority(job.priority);
    return run.run(
        (service, key) ->
            service
                .oms()
                .submitStoreUpkeep(
                    store == null ? Stores.only(service, "run upkeep") : store, key, request));
  }

  /** The results, in the order of their ranks. */
  static String summary(List<OmsUpkeepResult> results) {
    Comparator<OmsUpkeepResult> byRank =
        Comparator.comparingInt(row -> requireNonNullElse(row.getRank(), Integer.MAX_VALUE));
    TextTable<OmsUpkeepResult> table =
        TextTable.of(results.stream().sorted(byRank).toList())
            .column("RANK", OmsUpkeepResult::getRank)
            .column("DELTA TABLE", OmsUpkeepResult::getTable)
            .column("STATUS", OmsUpkeepResult::getStatus)
            .column(
                "OPERATIONS",
                row -> Cells.list(row.getOperations().stream().map(String::valueOf).toList()))
            .column("FILES", row -> Cells.change(row.getFilesBefore(), row.getFilesAfter()))
            .column(
                "SIZE",
                row ->
                    Cells.change(Cells.size(row.getBytesBefore()), Cells.size(row.getBytesAfter())))
            .column("REWRITTEN", row -> Cells.size(row.getBytesRewritten()));
    if (results.stream().anyMatch(row -> row.getFilesDeleted() > 0)) {
      table
          .column("FILES DELETED", OmsUpkeepResult::getFilesDeleted)
          .column("FREED", row -> Cells.size(row.getBytesDeleted()));
    }
    return table
        .column("MS", OmsUpkeepResult::getDurationMs)
        .messages("NOTE", OmsUpkeepResult::getMessage)
        .unlessEmpty();
  }
}
