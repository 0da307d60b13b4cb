package dev.tarn.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookSettingsTest {
  private final WebhookSettings settings =
      new WebhookSettings(List.of("*.hooks.example", "ci.example:8443"), null, Duration.ZERO, 1);

  @ParameterizedTest
  @ValueSource(strings = {"https://a.HOOKS.example/x?y", "https://ci.example:8443"})
  void anAllowedHostPasses(String url) {
    assertThat(settings.check(url)).hasToString(url);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://otherhooks.example",
        "https://ci.example/",
        "https://a.hooks.example@b.example",
        "ftp://a.hooks.example",
        "a b"
      })
  void anyOtherIsRefused(String url) {
    assertThatThrownBy(() -> settings.check(url)).isInstanceOf(IllegalArgumentException.class);
  }
}
