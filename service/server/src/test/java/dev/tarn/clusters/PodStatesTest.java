package dev.tarn.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.clusters.Application.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodStatesTest {
  private static final Instant SCHEDULED = Instant.parse("2026-01-01T12:00:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CreateContainerConfigError | failed to sync secret cache: timed out waiting for the condition    | LIVE    | LOST
          CreateContainerConfigError | failed to sync configmap cache: timed out waiting for the condition | LIVE    | LOST
          CreateContainerConfigError | secret "keys" not found                                 | LIVE    | REFUSED
          CreateContainerConfigError | configmaps "site" not found                             | LIVE    | REFUSED
          CreateContainerConfigError | couldn't find key id in Secret jobs/keys                | LIVE    | REFUSED
          CreateContainerConfigError | container has runAsNonRoot and image will run as root   | LIVE    | REFUSED
          CreateContainerError       | context deadline exceeded                               | LIVE    | LOST
          ErrImagePull               | pull QPS exceeded                                       | LIVE    | LOST
          ImagePullBackOff           | Back-off pulling image "spark"                          | LIVE    | LOST
          RegistryUnavailable        | the registry is unavailable                             | LIVE    | LOST
          ImageInspectError          | Failed to inspect image "spark"                         | LIVE    | LOST
          ErrImageNeverPull          | Container image "spark" is not present                  | LIVE    | REFUSED
          InvalidImageName           | Failed to apply default image tag "Spark"               | REFUSED | REFUSED
          """)
  void aFaultGetsTimeToPassAndIsNamedAllAlong(
      String reason, String message, Phase atFirst, Phase inTheEnd) {
    Pod driver = waiting("driver", reason, message);
    String status = "Pending: " + reason + ": " + message;

    assertThat(after(89, driver)).contains(new Application("jobs/driver", atFirst, status, null));
    assertThat(after(90, driver)).contains(new Application("jobs/driver", inTheEnd, status, null));
  }

  @Test
  void aLongPullIsNoFault() {
    assertThat(after(3600, waiting("driver", "ContainerCreating", null)))
        .map(Application::phase)
        .contains(Phase.LIVE);
  }

  /** An application that was seen once and is then missing counts as lost. */
  @Test
  void anExecutorStandsForADriverElsewhereOnlyOnceItIsGivenUp() {
    Pod executor = waiting("executor", "ErrImagePull", "pull QPS exceeded");

    assertThat(after(89, executor)).isEmpty();
    assertThat(after(90, executor)).map(Application::phase).contains(Phase.LOST);
  }

  private static Optional<Application> after(int seconds, Pod pod) {
    return PodStates.of(List.of(pod), List.of(), SCHEDULED.plusSeconds(seconds));
  }

  /** It had to wait an hour for a node. */
  private static Pod waiting(String role, String reason, String message) {
    return new PodBuilder()
        .withNewMetadata()
        .withNamespace("jobs")
        .withName(role)
        .withCreationTimestamp(SCHEDULED.minusSeconds(3600).toString())
        .addToLabels("spark-role", role)
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("spark")
        .endContainer()
        .endSpec()
        .withNewStatus()
        .withPhase("Pending")
        .addNewCondition()
        .withType("PodScheduled")
        .withLastTransitionTime(SCHEDULED.toString())
        .endCondition()
        .addNewContainerStatus()
        .withName("spark")
        .withNewState()
        .withNewWaiting(message, reason)
        .endState()
        .endContainerStatus()
        .endStatus()
        .build();
  }
}
