package dev.tarn.clusters;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Kubernetes, where a driver is the pods that have its label, and one Secret. */
final class Kubernetes implements Cluster {
  private static final String JOB_LABEL = "tarn-job-id";
  private static final String DRIVER_LABEL = "tarn-driver-id";
  private static final String SPARK_LABEL = "spark-app-selector";
  private static final String STAGING = "spark.kubernetes.file.upload.path";
  private static final int LOG_LINES = 500;
  private static final int GRACE_SECONDS = 5;

  private final KubernetesClient client;
  private final boolean clusterMode;
  private final ConfFolders confFolders;
  private final Clock clock;

  Kubernetes(Config config, boolean clusterMode, ConfFolders confFolders, Clock clock) {
    this.clock = clock;
    this.confFolders = confFolders;
    this.clusterMode = clusterMode;
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  @Override
  public Placement place(UUID driverId, Map<String, String> settings) {
    String uploads = settings.get(STAGING);
    return new Placement(
        driverId,
        settings.getOrDefault("spark.kubernetes.namespace", "default"),
        uploads == null ? null : Placement.stagingUnder(uploads, driverId));
  }

  @Override
  public void prepare(Submit submit, Placement placement) throws IOException {
    confFolders.refuseSecrets();
    Map<String, String> labels =
        Map.of(
            JOB_LABEL,
            Objects.toString(submit.jobId(), "watcher"),
            DRIVER_LABEL,
            placement.driverId().toString());
    for (String role : List.of("driver", "executor")) {
      labels.forEach(
          (key, value) -> submit.conf().put("spark.kubernetes." + role + ".label." + key, value));
    }
    if (placement.staging() != null) {
      submit.conf().put(STAGING, placement.staging());
    }
    if (clusterMode) {
      String name = Placement.nameFor(placement.driverId());
      SecretBuilder secret =
          new SecretBuilder()
              .withNewMetadata()
              .withName(name)
              .withNamespace(placement.namespace())
              .withLabels(labels)
              .endMetadata()
              .withStringData(PodSecrets.take(submit, name));
      call("create a Secret", () -> client.resource(secret.build()).create());
    }
  }

  @Override
  public Optional<Application> find(Placement placement) throws IOException {
    List<Pod> pods = pods(placement);
    Optional<Pod> waiting = pods.stream().filter(PodStates::isWaitingDriver).findFirst();
    return PodStates.of(
        pods, waiting.isPresent() ? events(waiting.get()) : List.of(), clock.instant());
  }

  @Override
  public String log(Placement placement, Application application) throws IOException {
    for (Pod pod : pods(placement)) {
      if (PodStates.id(pod).equals(application.id())) {
        // The client's getLog starts a watch, which would need a further right.
        String path =
            "/api/v1/namespaces/%s/pods/%s/log?container=%s&tailLines=%d"
                .formatted(
                    placement.namespace(),
                    pod.getMetadata().getName(),
                    PodStates.sparkContainer(pod).getName(),
                    LOG_LINES);
        return call("read a pod's log", () -> requireNonNullElse(client.raw(path), ""));
      }
    }
    return "";
  }

  /** A driver's pod owns what else Spark makes, and Kubernetes deletes that with it. */
  @Override
  public boolean remove(Placement placement) throws IOException {
    String namespace = requireNonNull(placement.namespace());
    List<Pod> pods = pods(placement);
    if (!clusterMode) {
      // In client mode nothing owns the executors' ConfigMap.
      for (String application :
          pods.stream()
              .map(pod -> pod.getMetadata().getLabels().get(SPARK_LABEL))
              .distinct()
              .toList()) {
        call(
            "delete a ConfigMap",
            () ->
                client
                    .configMaps()
                    .inNamespace(namespace)
                    .withLabel(SPARK_LABEL, application)
                    .delete());
      }
    }
    for (Pod pod : pods) {
      call("delete a pod", () -> client.resource(pod).withGracePeriod(GRACE_SECONDS).delete());
    }
    call(
        "delete a Secret",
        () ->
            client
                .secrets()
                .inNamespace(namespace)
                .withName(Placement.nameFor(placement.driverId()))
                .delete());
    return pods.isEmpty();
  }

  @Override
  public void close() {
    client.close();
  }

  private List<Pod> pods(Placement placement) throws IOException {
    return call(
        "list pods",
        () ->
            client
                .pods()
                .inNamespace(placement.namespace())
                .withLabel(DRIVER_LABEL, placement.driverId().toString())
                .list()
                .getItems());
  }

  /** None for an account that may not list them, since they only add to a pod's status. */
  private List<Event> events(Pod pod) {
    try {
      return client
          .v1()
          .events()
          .inNamespace(pod.getMetadata().getNamespace())
          .withField("involvedObject.uid", pod.getMetadata().getUid())
          .withField("type", "Warning")
          .list()
          .getItems();
    } catch (KubernetesClientException e) {
      return List.of();
    }
  }

  private <T> T call(String what, Supplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (KubernetesClientException e) {
      String cannot = "cannot " + what + " at " + client.getMasterUrl() + ": ";
      boolean answered = e.getCode() >= 400 && e.getCode() < 500 && e.getCode() != 429;
      String reason =
          e.getStatus() == null
              ? ExceptionUtils.getRootCauseMessage(e)
              : e.getStatus().getMessage();
      throw answered ? new IOException(cannot + reason, e) : new ClusterAway(cannot + reason, e);
    }
  }
}
