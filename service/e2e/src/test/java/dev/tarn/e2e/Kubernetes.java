package dev.tarn.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cluster of .ci/clusters/kubernetes, asked directly. Its default namespace is "jobs". */
final class Kubernetes {
  static final String VARIABLE = "TARN_TEST_KUBERNETES";
  static final String MASTER = "k8s://" + System.getenv(VARIABLE);

  /** Set where the cluster has the image that .ci/matrix builds from the Dockerfile. */
  static final String TARN_IMAGE_LOADED = "TARN_TEST_IMAGE_ARCHIVE";

  static final String TARN_IMAGE = "localhost/tarn:test";

  /** Drivers and executors see this folder at the same path. */
  static final Path SHARED = Path.of(System.getenv("TARN_TEST_SHARED"));

  private static final ObjectMapper JSON = new ObjectMapper();

  private Kubernetes() {}

  /** Spark settings for small pods that mount the shared folder, with a Hadoop catalog "lake". */
  static String podConf(Path warehouse) {
    String pod =
        """
        spark.kubernetes.%1$s.request.cores 100m
        spark.kubernetes.%1$s.volumes.hostPath.shared.options.path %2$s
        spark.kubernetes.%1$s.volumes.hostPath.shared.mount.path %2$s
        """;
    return pod.formatted("driver", SHARED)
        + pod.formatted("executor", SHARED)
        + ClusterContract.oneExecutor(warehouse.toString());
  }

  /** The objects of some kinds, such as "pods,secrets". The options are those of kubectl get. */
  static List<JsonNode> list(String kinds, String... options) throws IOException {
    Stream<String> words = Stream.concat(Stream.of("get", kinds, "-o=json"), Stream.of(options));
    return JSON.readTree(kubectl(words.toArray(String[]::new))).get("items").valueStream().toList();
  }

  /** What jobs have made and nobody has deleted, each as "Kind/name". */
  static List<String> leftovers() throws IOException {
    return list("pods,configmaps,secrets,services").stream()
        .map(object -> object.get("kind").asText() + "/" + name(object))
        .filter(name -> !name.equals("ConfigMap/kube-root-ca.crt"))
        .toList();
  }

  /** The id of the user that a pod's commands run as. */
  static int userOf(String namespace, String pod) throws IOException {
    return Integer.parseInt(kubectl("exec", "-n", namespace, pod, "--", "id", "-u").strip());
  }

  /** The audit log's entries for Tarn's service accounts. */
  static List<JsonNode> requests() throws IOException {
    Path log = Path.of(System.getenv("TARN_TEST_CLUSTER"), "logs/audit.jsonl");
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(log.toFile()).readAll().stream()
        .filter(request -> request.at("/user/username").asText().contains(":tarn"))
        .toList();
  }

  static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  static String kubectl(String... words) throws IOException {
    return Command.run(Map.of(), Stream.concat(Stream.of("kubectl"), Stream.of(words)).toList())
        .expect(0);
  }
}
