package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.client.api.OmsApi;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.OmsRequest;
import dev.tarn.client.model.OmsSourceInput;
import dev.tarn.client.model.OmsStoreRequest;
import dev.tarn.client.model.OmsTableState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Jobs on YARN, with their tables on HDFS. It runs under .ci/clusters/yarn. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Yarn.VARIABLE, matches = ".+")
class YarnIT extends ClusterContract {
  private static final String HADOOP_FOLDER = System.getenv("HADOOP_CONF_DIR");

  @Override
  String cluster() {
    return "master: yarn, env: {HADOOP_CONF_DIR: '" + HADOOP_FOLDER + "'}";
  }

  @Override
  String sparkConf() {
    return "spark.yarn.jars local:"
        + SPARK_HOME
        + "/jars/*\n"
        + oneExecutor(Yarn.HDFS + "/warehouse");
  }

  @Override
  String withoutRoom() {
    return "spark.yarn.queue " + Yarn.FULL_QUEUE;
  }

  /** As on a platform, this engine finds its cluster through Spark's own script. */
  @Override
  String moreEngines() throws IOException {
    Yarn.makeHome("etl");
    Path conf = Files.createDirectories(folder.resolve("platform"));
    Files.writeString(
        conf.resolve("spark-env.sh"),
        "HADOOP_CONF_DIR='" + HADOOP_FOLDER + "'\nHADOOP_USER_NAME=etl\n");
    return engine("platform", "cluster", withoutRoom() + "\nspark.yarn.stagingDir /user")
        .replace(cluster(), "master: yarn, env: {SPARK_CONF_DIR: '" + conf + "'}");
  }

  @Override
  List<String> labelled(Job job) throws IOException {
    return Yarn.applications("applicationTags=" + job.getId()).stream()
        .map(application -> application.get("id").asText())
        .toList();
  }

  @Override
  String stateOf(String clusterId) throws IOException {
    JsonNode application = Yarn.application(clusterId);
    return application.get("finishedTime").asLong() > 0
        ? application.get("finalStatus").asText()
        : application.get("state").asText();
  }

  @Override
  int executorsOf(String clusterId) throws IOException {
    // The other container is the driver's.
    return Yarn.application(clusterId).get("runningContainers").asInt() - 1;
  }

  @Override
  void kill(String clusterId) {
    Yarn.change(clusterId, "state", "KILLED");
  }

  @Override
  List<String> leftovers() throws IOException {
    return Stream.concat(
            Yarn.applications("states=NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING").stream()
                .map(application -> application.get("id").asText()),
            Yarn.staged().stream())
        .toList();
  }

  @Test
  void eachEngineHasItsOwnHadoopSettings() throws Exception {
    List<Job> jobs = List.of(submit("full", "orders"), submit("platform", "returns"));

    assertThat(jobs)
        .map(job -> Yarn.application(tarn.placed(job).getClusterId()).get("user").asText())
        .containsExactly(System.getProperty("user.name"), "etl");
    for (Job job : jobs) {
      tarn.api.jobs().cancelJob(job.getId());
    }
  }

  @Test
  void aRefreshWaitsWhileItsQueueIsFullAndThenRuns() throws Exception {
    String source = Yarn.upload(DeltaTables.append(folder.resolve("delta"), 3), "/delta/t");
    OmsApi oms = tarn.api.oms();
    oms.putStore(
        "ops",
        new OmsStoreRequest()
            .engine("full")
            .baseLocation(Yarn.HDFS + "/oms")
            .addSourcesItem(new OmsSourceInput().path(source)),
        null,
        null);
    Job job = oms.refreshStore("ops", null, new OmsRequest().maxAttempts(1));

    String id = tarn.placed(job).getClusterId();
    assertThat(tarn.placed(job).getClusterStatus()).containsAnyOf("NEW", "SUBMITTED", "ACCEPTED");
    await().until(() -> stateOf(id).equals("ACCEPTED"));
    Yarn.change(id, "queue", "default");

    tarn.awaitSuccess(job);
    assertThat(oms.listStoreTables("ops", null, null, null, null, null, null, null).getItems())
        .extracting(OmsTableState::getVersion, OmsTableState::getTotalBytes)
        .containsExactly(tuple(2L, 300L));
  }
}
