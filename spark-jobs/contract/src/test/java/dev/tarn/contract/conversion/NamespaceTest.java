package dev.tarn.contract.conversion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamespaceTest {
  @Test
  void backticksProtectDotsAndSurviveARoundTrip() {
    Namespace schema = Namespace.parse("Ventes d'été.`v1.2`.`a``b`. `c `");

    assertThat(schema.levels()).containsExactly("Ventes d'été", "v1.2", "a`b", "c ");
    assertThat(Namespace.parse(schema.toString())).isEqualTo(schema);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "a.", ".a", "a..b", "a. .b", "`a", "a`b", "`a`b", "a/b", "`..`", "a\nb"})
  void brokenNamesAreRefused(String name) {
    assertThatThrownBy(() -> Namespace.parse(name)).isInstanceOf(IllegalArgumentException.class);
  }
}
