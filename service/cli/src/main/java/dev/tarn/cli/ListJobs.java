package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--type",
      description = "Only jobs of this type, such as CONVERSION, UPKEEP or ERASURE.")
  @Nullable String type;

  @Option(names = "--label", paramLabel = "<key=value>", description = "Only jobs with this tag.")
  List<String> labels = new ArrayList<>();

  @Option(names = "--catalog", description = "Only jobs on tables of this catalog.")
  @Nullable String catalog;

  @Option(names = "--schema", description = "Only jobs on tables of this schema.")
  @Nullable String schema;

  @Option(names = "--name", description = "Only jobs on something whose name holds this text.")
  @Nullable String name;

  @Option(names = "--no-schedules", description = "Leave out the jobs that schedules submitted.")
  boolean noSchedules;

  @Option(names = "--limit", description = "Default: 20.")
  int limit = 20;

  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    List<Job> jobs = remote.call(this::fetch);
    output.print(
        jobs,
        TextTable.of(jobs)
            .column("ID", Job::getId)
            .column("TYPE", Job::getType)
            .column("STATE", Job::getState)
            .column("DONE", ListJobs::progress)
            .column("CREATED", job -> Cells.time(job.getCreatedAt()))
            .column("ENGINE", Job::getEngine)
            .column("ERROR", job -> job.getError() == null ? null : job.getError().getCode())
            .column("BY", Job::getSubmittedBy)
            .column("WORKS ON", job -> Cells.firstFew(job.getWorksOn())));
    return 0;
  }

  private List<Job> fetch(Service service) throws ApiException {
    return service
        .jobs()
        .listJobs(
            states,
            type,
            null,
            null,
            null,
            noSchedules ? Boolean.FALSE : null,
            labels,
            null,
            null,
            limit,
            null,
            catalog,
            schema,
            name,
            null)
        .getItems();
  }

  private static String progress(Job job) {
    return job.getProgress().getDone() + "/" + Objects.toString(job.getProgress().getTotal(), "?");
  }
}
