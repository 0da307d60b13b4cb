package dev.tarn.contract.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  private static final List<String> KNOWN =
      List.of("id", "ice", "name", "state", "primaryKey", "parallelism", "Europe/Berlin");

  @ParameterizedTest
  @CsvSource({
    "ICE, ice",
    "ID, id",
    "naem, name",
    "stat, state",
    "states, state",
    "paralelism, parallelism",
    "parallel, parallelism",
    "primray_key, primaryKey",
    "stateOfJob, state",
    "berlin, Europe/Berlin"
  })
  void aNearNameIsOffered(String typed, String offered) {
    assertThat(Names.unknown("field", typed, KNOWN))
        .isEqualTo("is not a known field; did you mean " + offered + "?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"remarks", "note", "store", "is", "s", "", "identity", "Europe/Dublon"})
  void aFewNamesAreListedWhenNoneIsNear(String typed) {
    assertThat(Names.unknown("field", typed, KNOWN))
        .isEqualTo(
            "is not a known field; expected one of id, ice, name, state, primaryKey, parallelism, Europe/Berlin");
  }

  @Test
  void manyNamesOrNoneAreNotListed() {
    List<String> many = IntStream.range(0, 26).mapToObj(i -> "engine" + i).toList();

    assertThat(Names.unknown("engine", "yarn", many.subList(0, 25))).endsWith("engine24");
    assertThat(Names.unknown("engine", "yarn", many)).isEqualTo("is not a known engine");
    assertThat(Names.unknown("engine", "yarn", List.of())).isEqualTo("is not a known engine");
  }

  @Test
  @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void trimmingKeepsALongRunOfInnerSpaces() {
    String text = "a" + " ".repeat(LenientJson.MAX_BYTES) + "b";

    assertThat(Names.trim("\uFEFF\u00a0 " + text + "\t\r\n").length()).isEqualTo(text.length());
    assertThat(Names.trim(" \n ")).isEmpty();
  }
}
