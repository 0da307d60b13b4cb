package dev.tarn.e2e.flink;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.SerializedThrowable;
import org.apache.iceberg.flink.CatalogLoader;

/**
 * An {@link UpsertJob} of one file, keyed by the column "id", that takes a checkpoint, and so
 * commits, for each byte of its standard input. A fourth argument names the branch, and any further
 * ones are Flink settings, as key=value. The process ends if the job fails.
 */
public final class CuedUpsertJob {
  private static final Semaphore EMITTED = new Semaphore(0);

  private CuedUpsertJob() {}

  public static void main(String[] args) throws Exception {
    CatalogLoader catalog = LocalFlink.catalog(args[0]);
    int perCheckpoint = Integer.parseInt(args[1]);
    Path file = Path.of(args[2]);
    // Checkpoints must be on, but none is to come by itself.
    Configuration settings =
        LocalFlink.settings(Map.of("execution.checkpointing.interval", "36500d"));
    for (String argument : List.of(args).subList(4, args.length)) {
      String[] setting = argument.split("=", 2);
      settings.setString(setting[0], setting[1]);
    }
    StreamExecutionEnvironment flink = new StreamExecutionEnvironment(settings);
    DataStream<RowData> changes =
        UpsertJob.changes(flink, catalog, file, perCheckpoint)
            .filter(CuedUpsertJob::count)
            .setParallelism(1);
    UpsertJob.sink(changes, catalog, file)
        .equalityFieldColumns(List.of("id"))
        .upsert(true)
        .toBranch(args[3])
        .append();
    try (MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumSlotsPerTaskManager(2)
                .build())) {
      cluster.start();
      JobID job = cluster.submitJob(flink.getStreamGraph().getJobGraph()).get().getJobID();
      var unused =
          cluster
              .requestJobResult(job)
              .thenAccept(result -> result.getSerializedThrowable().ifPresent(CuedUpsertJob::exit));
      while (System.in.read() >= 0) {
        EMITTED.acquire(perCheckpoint);
        awaitTasks(cluster, job);
        cluster.triggerCheckpoint(job).get();
      }
    }
  }

  private static void exit(SerializedThrowable failure) {
    System.err.println(failure.getFullStringifiedStackTrace());
    Runtime.getRuntime().halt(1);
  }

  private static boolean count(RowData row) {
    EMITTED.release();
    return true;
  }

  /** Flink refuses a checkpoint while a task is starting. */
  private static void awaitTasks(MiniCluster cluster, JobID job) throws Exception {
    while (StreamSupport.stream(
            cluster.getExecutionGraph(job).get().getAllExecutionVertices().spliterator(), false)
        .anyMatch(
            task ->
                task.getExecutionState() != ExecutionState.RUNNING
                    && !task.getExecutionState().isTerminal())) {
      Thread.sleep(100);
    }
  }
}
