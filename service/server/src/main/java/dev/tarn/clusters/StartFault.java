package dev.tarn.clusters;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.clusters.Application.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why the kubelet could not start a container. It tries again for ever, whatever the reason, and
 * most faults can pass: its cache of Secrets fills, a registry answers, an operator makes a Secret.
 *
 * @param since when the pod last got a step further
 */
record StartFault(String reason, @Nullable String message, Instant since) {
  /** Enough for four tries at an image, between which the kubelet waits 10, 20 and 40 seconds. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final Set<String> NO_FAULT = Set.of("ContainerCreating", "PodInitializing");

  /** The kubelet gives one reason for a pod's wrong settings and for troubles of its own. */
  private static final Pattern WRONG_SETTINGS =
      Pattern.compile(
          "(secret|configmap)s? \".*\" not found|couldn't find key|runAsNonRoot|non-root policy");

  static Optional<StartFault> of(Pod pod) {
    if (!"Pending".equals(pod.getStatus().getPhase())) {
      return Optional.empty();
    }
    return Stream.concat(
            pod.getStatus().getInitContainerStatuses().stream(),
            pod.getStatus().getContainerStatuses().stream())
        .flatMap(container -> Stream.ofNullable(container.getState().getWaiting()))
        .filter(waiting -> waiting.getReason() != null && !NO_FAULT.contains(waiting.getReason()))
        .findFirst()
        .map(waiting -> new StartFault(waiting.getReason(), waiting.getMessage(), lastStep(pod)));
  }

  /** A waiting container has no time of its own. */
  private static Instant lastStep(Pod pod) {
    return pod.getStatus().getConditions().stream()
        .map(PodCondition::getLastTransitionTime)
        .filter(Objects::nonNull)
        .map(Instant::parse)
        .max(Comparator.naturalOrder())
        .orElseGet(() -> Instant.parse(pod.getMetadata().getCreationTimestamp()));
  }

  Phase phase(Instant now) {
    if (reason.equals("InvalidImageName")) {
      return Phase.REFUSED;
    }
    if (now.isBefore(since.plus(PATIENCE))) {
      return Phase.LIVE;
    }
    boolean wrongSettings =
        reason.equals("ErrImageNeverPull")
            || (reason.equals("CreateContainerConfigError")
                && WRONG_SETTINGS.matcher(requireNonNullElse(message, "")).find());
    return wrongSettings ? Phase.REFUSED : Phase.LOST;
  }
}
