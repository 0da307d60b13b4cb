package dev.tarn.clusters;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.clusters.Application.Phase;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a driver's pods say of it. */
final class PodStates {
  private PodStates() {}

  /** Empty if there is no driver's pod, unless the executors of a driver elsewhere cannot start. */
  static Optional<Application> of(List<Pod> pods, List<Event> warnings, Instant now) {
    Optional<Application> driver =
        pods.stream()
            .filter(PodStates::isDriver)
            .findFirst()
            .map(pod -> stuck(pod, now).orElseGet(() -> ofDriver(pod, warnings)));
    List<Pod> executors = pods.stream().filter(pod -> !isDriver(pod)).toList();
    if (driver.filter(found -> found.phase() != Phase.LIVE).isPresent()
        || executors.stream().anyMatch(pod -> "Running".equals(pod.getStatus().getPhase()))) {
      return driver;
    }
    // The driver would wait for them for ever.
    return executors.stream()
        .flatMap(pod -> stuck(pod, now).stream())
        .filter(found -> found.phase() != Phase.LIVE)
        .findFirst()
        .map(
            found ->
                new Application(
                    driver.orElse(found).id(),
                    found.phase(),
                    "Its executor " + found.id() + " is " + found.status(),
                    null))
        .or(() -> driver);
  }

  static boolean isDriver(Pod pod) {
    return "driver".equals(pod.getMetadata().getLabels().get("spark-role"));
  }

  static boolean isWaitingDriver(Pod pod) {
    return isDriver(pod) && "Pending".equals(pod.getStatus().getPhase());
  }

  static String id(Pod pod) {
    return pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
  }

  /** A pod template may add others. Spark tells only its own which application it is. */
  static Container sparkContainer(Pod pod) {
    List<Container> all = pod.getSpec().getContainers();
    return all.stream()
        .filter(
            container ->
                container.getEnv().stream()
                    .anyMatch(variable -> variable.getName().equals("SPARK_APPLICATION_ID")))
        .findFirst()
        .orElse(all.get(0));
  }

  private static Application ofDriver(Pod pod, List<Event> warnings) {
    String phase = requireNonNullElse(pod.getStatus().getPhase(), "Pending");
    Optional<ContainerStateTerminated> end =
        pod.getStatus().getContainerStatuses().stream()
            .filter(container -> container.getName().equals(sparkContainer(pod).getName()))
            .flatMap(container -> Stream.ofNullable(container.getState().getTerminated()))
            .findFirst();
    Stream.Builder<@Nullable String> reasons = Stream.builder();
    reasons.add(pod.getStatus().getReason()).add(pod.getStatus().getMessage());
    pod.getStatus().getConditions().stream()
        .filter(
            condition ->
                condition
                    .getType()
                    .equals(phase.equals("Pending") ? "PodScheduled" : "DisruptionTarget"))
        .forEach(condition -> reasons.add(condition.getReason()).add(condition.getMessage()));
    warnings.stream()
        .reduce((older, newer) -> newer)
        .ifPresent(event -> reasons.add(event.getMessage()));
    end.ifPresent(
        state ->
            reasons
                .add(state.getReason())
                .add(state.getMessage())
                .add("exit status " + state.getExitCode()));

    // The pod has a reason of its own when the node has evicted or turned it away.
    boolean taken =
        pod.getStatus().getReason() != null || pod.getMetadata().getDeletionTimestamp() != null;
    boolean ended = end.isPresent() || phase.equals("Failed") || phase.equals("Succeeded");
    return new Application(
        id(pod),
        !ended ? Phase.LIVE : taken ? Phase.LOST : Phase.EXITED,
        status(phase, reasons.build()),
        end.map(ContainerStateTerminated::getExitCode).orElse(null));
  }

  private static Optional<Application> stuck(Pod pod, Instant now) {
    return StartFault.of(pod)
        .map(
            fault ->
                new Application(
                    id(pod),
                    fault.phase(now),
                    status("Pending", Stream.of(fault.reason(), fault.message())),
                    null));
  }

  private static String status(String phase, Stream<@Nullable String> reasons) {
    return Stream.concat(Stream.of(phase), reasons)
        .filter(Objects::nonNull)
        .distinct()
        .collect(Collectors.joining(": "));
  }
}
