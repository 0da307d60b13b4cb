package dev.tarn.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.client.ApiException;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "jobs", description = "List jobs, newest first.")
final class ListJobs implements Callable<Integer> {
  @Option(
      names = "--state",
      split = ",",
      paramLabel = "<state>",
      description = "QUEUED, STARTING, RUNNING, SUCCEEDED, FAILED or CANCELLED.")
  List<JobState> states = new ArrayList<>();

  @Option(names = "--label", paramLabel = "<key=value>", description = "Only jobs with this tag.")
  List<String> labels = new ArrayList<>();

  @Option(names = "--limit", description = "Default: 20.")
  int limit = 20;

  @Option(names = "--json", description = "Print them as JSON.")
  boolean json;

  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException, JsonProcessingException {
    List<Job> jobs =
        remote
            .call(
                service ->
                    service
                        .jobs()
                        .listJobs(
                            states, null, null, null, null, labels, null, null, limit, null, null,
                            null, null))
            .getItems();
    TextTable table =
        new TextTable("ID", "TYPE", "STATE", "DONE", "ENGINE", "BY", "CREATED", "ERROR");
    for (Job job : jobs) {
      table.add(
          job.getId(),
          job.getType(),
          job.getState(),
          job.getProgress().getDone() + "/" + Objects.toString(job.getProgress().getTotal(), "?"),
          job.getEngine(),
          job.getSubmittedBy(),
          job.getCreatedAt().toInstant().truncatedTo(ChronoUnit.SECONDS),
          job.getError() == null ? null : job.getError().getCode());
    }
    System.out.println(json ? JobRun.toJson(jobs) : table.toString().stripTrailing());
    return 0;
  }
}
