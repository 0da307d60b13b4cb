package dev.tarn.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class EngineVariablesTest {
  @TempDir Path home;

  @Test
  void namesThatDifferOnlyInCaseOrUnderscoresKeepTheirOwnValues() throws IOException {
    assertThat(read("http_proxy: a, HTTP_PROXY: b, KEY_1: c, KEY1: d"))
        .isEqualTo(Map.of("http_proxy", "a", "HTTP_PROXY", "b", "KEY_1", "c", "KEY1", "d"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0022", "3.10", "1_000", "no"})
  void aValueThatYamlWouldChangeIsRefusedUntilItIsQuoted(String value) throws IOException {
    assertThatThrownBy(() -> read("X: " + value))
        .hasMessageContaining("tarn.engines.prod.env.X must be in quotes");
    assertThat(read("X: '" + value + "'")).isEqualTo(Map.of("X", value));
  }

  private Map<String, String> read(String variables) throws IOException {
    Files.writeString(home.resolve("tarn.yaml"), "tarn.engines.prod.env: {" + variables + "}");
    StandardEnvironment environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .addFirst(new MapPropertySource("test", Map.of("tarn.home", home.toString())));
    new SettingsFile().postProcessEnvironment(environment, new SpringApplication());
    return Binder.get(environment).bind("tarn", Settings.class).get().engines().get("prod").env();
  }
}
