package dev.tarn.cli;

import static java.util.stream.Collectors.joining;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.SurveysApi;
import dev.tarn.client.model.SurveyRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "survey",
    description =
        "Say what each table needs, a conversion or upkeep, and how to do it. Reads metadata only.")
final class Survey implements Callable<Integer> {
  @Parameters(paramLabel = "<what>", description = LakeName.HELP)
  String target = "";

  @Option(
      names = "--exclude-columns",
      split = ",",
      paramLabel = "<column>",
      description = "Estimate for a mirror without these columns.")
  List<String> excludeColumns = new ArrayList<>();

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "<column>",
      description = "Estimate for a mirror with only these columns.")
  List<String> columns = new ArrayList<>();

  @Option(names = "--engine", description = "Default: local.")
  @Nullable String engine;

  @Mixin JobFlags job = new JobFlags();
  @Mixin JobRun run = new JobRun();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    LakeName name = LakeName.parse(target, "survey");
    SurveyRequest request =
        new SurveyRequest()
            .catalog(name.catalog())
            .schema(name.schema())
            .table(name.table())
            .columns(columns)
            .excludeColumns(excludeColumns)
            .engine(engine)
            .conf(job.conf)
            .labels(job.labels)
            .timeout(job.timeout)
            .priority(job.priority);
    NextCommand next = new NextCommand(name, request, run.remote.url);
    return run.run(
        (service, key) -> new SurveysApi(service.client()).submitSurvey(request, key),
        outcome ->
            outcome.text().lines().map(TextTable::fit).collect(joining("\n"))
                + "\n\n"
                + next.after(Surveyed.of(outcome)));
  }
}
