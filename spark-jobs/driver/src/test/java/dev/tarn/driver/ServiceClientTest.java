package dev.tarn.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tarn.contract.driver.DriverProtocol;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceClientTest {
  @AutoClose private final FakeService service = new FakeService();
  private final ServiceClient client = service.client();

  @Test
  void theLaunchTokenBuysAKeyThatSignsTheOtherCalls() throws ServiceClient.Dismissed {
    client.register("launch");
    assertThat(client.next(false).leave()).isTrue();

    String key = Json.read(service.calls.get(0).body(), DriverProtocol.Register.class).key();
    assertThat(service.calls)
        .extracting(FakeService.Call::authorization)
        .containsExactly("Bearer launch", "Bearer " + key);
  }

  @Test
  void whatARetryCanFixIsSentAgainAsItWas() throws ServiceClient.Dismissed {
    service.refusals.addAll(List.of(404, 408, 425, 429, 503));

    assertThat(client.report("{\"number\": 7}").stop()).isFalse();

    assertThat(service.calls).hasSize(6).containsOnly(service.calls.get(0));
    assertThat(service.reports).extracting(DriverProtocol.Report::number).containsExactly(7L);
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 400, 401, 403, 404, 413})
  void anyOtherRefusalIsFinalAndNamesTheUrl(int status) {
    service.refusals.add(status);

    assertThatExceptionOfType(ServiceClient.Dismissed.class)
        .isThrownBy(() -> client.register("launch"))
        .withMessageContainingAll(service.url(), "HTTP " + status)
        .matches(refusal -> refusal.isForSize() == (status == 413));
    assertThat(service.calls).hasSize(1);
  }

  @Test
  void afterAFailureTheNextUrlIsTriedAndKept() throws ServiceClient.Dismissed {
    try (FakeService other = new FakeService()) {
      ServiceClient both = new ServiceClient(List.of(service.url(), other.url() + "/"));
      service.refusals.add(503);

      both.register("launch");
      both.next(false);

      assertThat(service.calls).hasSize(1);
      assertThat(other.calls)
          .extracting(FakeService.Call::path)
          .containsExactly("/internal/driver/v1/register", "/internal/driver/v1/next");
    }
  }
}
