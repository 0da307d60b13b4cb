package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.UpkeepApi;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.UpkeepEntry;
import dev.tarn.client.model.UpkeepRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "upkeep",
    description = {
      "Make tables readable in place: apply their deletes, and merge their small files.",
      "It changes no row, and is safe beside writers. The tables that gain most for their cost go first."
    },
    sortOptions = false)
final class Upkeep implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "<what>", description = LakeName.HELP)
  List<String> targets = new ArrayList<>();

  @Option(
      names = "--exclude",
      split = ",",
      paramLabel = "<glob>",
      description = "Tables of a schema to leave out.")
  List<String> exclude = new ArrayList<>();

  @Option(
      names = "--deletes",
      description = {
        "REWRITE rewrites the files that have lost rows. POSITIONS (format 2) and VECTORS (format 3) turn equality deletes into those.",
        "Default: REWRITE."
      })
  @Nullable Deletes deletes;

  @Option(
      names = "--rewrite-above",
      paramLabel = "<share>",
      description =
          "With POSITIONS or VECTORS, rewrite a file once more than this share of its rows is gone, from 0 to 1. Default: 0.3.")
  @Nullable Double rewriteAbove;

  @Option(
      names = "--expire-after",
      paramLabel = "<duration>",
      description =
          "Also destroy the snapshots that are older than this, such as 7d (admins). Default: all history stays.")
  @Nullable String expireAfter;

  @Option(
      names = "--max-bytes",
      paramLabel = "<size>",
      converter = SizeFlag.class,
      description = "The most that a run writes, such as 20GB. Default: no bound.")
  @Nullable Long maxBytes;

  @Option(names = "--dry-run", description = "Print the ranked plan, and change nothing.")
  @Nullable Boolean dryRun;

  @Option(
      names = "--follow",
      description =
          "Make a schedule that does this whenever a table takes a commit. A repeat changes only the options that it names.")
  boolean follow;

  @Mixin ScheduleFlags schedule = new ScheduleFlags();

  @Option(names = "--engine", description = "Default: local.")
  @Nullable String engine;

  @Mixin JobFlags job = new JobFlags();
  @Mixin JobRun run = new JobRun();

  @Spec CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    if (follow) {
      refuse("cannot be combined with --follow", "--dry-run", "--idempotency-key");
      return UpkeepSchedule.of(schedule, request()).start(run);
    }
    refuse("needs --follow", "--min-interval", "--name");
    UpkeepRequest request = request();
    return run.run((service, key) -> new UpkeepApi(service.client()).submitUpkeep(request, key));
  }

  private void refuse(String reason, String... flags) {
    for (String flag : flags) {
      if (command.commandLine().getParseResult().hasMatchedOption(flag)) {
        throw new ParameterException(command.commandLine(), flag + " " + reason);
      }
    }
  }

  UpkeepRequest request() {
    List<LakeName> names =
        targets.stream().map(target -> LakeName.parse(target, "keep up")).distinct().toList();
    if (!exclude.isEmpty() && names.stream().allMatch(name -> name.table() != null)) {
      throw new CommandFailure("Cannot apply --exclude to single tables: name a schema");
    }
    return new UpkeepRequest()
        .tables(names.stream().map(this::entry).toList())
        .deletes(deletes)
        .rewriteAbove(rewriteAbove)
        .expireAfter(expireAfter)
        .maxBytes(maxBytes)
        .dryRun(dryRun)
        .engine(engine)
        .conf(job.conf)
        .labels(job.labels)
        .timeout(job.timeout)
        .priority(job.priority);
  }

  private UpkeepEntry entry(LakeName name) {
    return new UpkeepEntry()
        .catalog(name.catalog())
        .schema(name.schema())
        .table(name.table())
        .exclude(name.table() == null ? exclude : null);
  }
}
