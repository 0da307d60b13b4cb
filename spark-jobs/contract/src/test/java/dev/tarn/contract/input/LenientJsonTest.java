package dev.tarn.contract.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LenientJsonTest {
  @Test
  void valuesArePlainAndNullFieldsAreLeftOut() {
    assertThat(read("{'a': [1, 1.10, true, 'x',], /* why */ 'b': {'c': null}, 'd': null}"))
        .isEqualTo(Map.of("a", List.of(1, new BigDecimal("1.10"), true, "x"), "b", Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a': [1, null]}       | column 11: a list holds null
          {'a': ['\\u0000']}     | column 8: a string holds a NUL or a broken character
          {'a': {'\\u0000': 1}}  | column 8: a string holds a NUL or a broken character
          {'a': '\\ud800'}       | column 7: a string holds a NUL or a broken character
          {'a': 1, 'a': 2}       | Duplicate field
          {'a': 1e99999999999}   | is not valid JSON at line 1
          {'a': [                | the text ends too early
          {} {}                  | there is more after the object
          []                     | expected an object
          """)
  void aBrokenDocumentIsRefusedWithThePlace(String json, String message) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aSecretThatLostItsQuotesIsNotRepeated() {
    assertThatThrownBy(() -> read("{'password': hunter2}"))
        .hasMessageEndingWith("text must stand in straight double quotes")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void nestingIsReadUpToItsLimitAndRefusedBeyondIt() {
    assertThat(read("{'a':".repeat(1000) + "1" + "}".repeat(1000))).containsOnlyKeys("a");
    assertThatThrownBy(() -> read("{'a':".repeat(100_000)))
        .isInstanceOf(InvalidInputException.class);
  }

  static Map<String, Object> read(String json) {
    return LenientJson.readObject(json.replace('\'', '"').getBytes(UTF_8), "body");
  }
}
