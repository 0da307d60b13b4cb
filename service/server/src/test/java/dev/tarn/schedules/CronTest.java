package dev.tarn.schedules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 3 * * *    | 2026-06-01T00:00:00Z | 2026-06-01T01:00:00Z | 2026-06-02T01:00:00Z
      30 2 * * *   | 2026-03-28T12:00:00Z | 2026-03-29T01:30:00Z | 2026-03-30T00:30:00Z
      30 2 * * *   | 2026-10-24T12:00:00Z | 2026-10-25T00:30:00Z | 2026-10-26T01:30:00Z
      30 * * * *   | 2026-10-25T00:00:00Z | 2026-10-25T00:30:00Z | 2026-10-25T01:30:00Z
      */20 * * * * * | 2026-06-01T00:00:00Z | 2026-06-01T00:00:20Z | 2026-06-01T00:00:40Z
      @daily       | 2026-06-01T00:00:00Z | 2026-06-01T22:00:00Z | 2026-06-02T22:00:00Z
      """)
  void ticksFollowTheZoneThroughClockChanges(
      String text, Instant from, Instant first, Instant second) {
    ZoneId paris = ZoneId.of("Europe/Paris");

    assertThat(Cron.parse(text).after(from, paris)).isEqualTo(first);
    assertThat(Cron.parse(text).after(first, paris)).isEqualTo(second);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "daily", "@sometimes", "61 * * * *", "0 0 30 2 *", "0 0 1 * MON"})
  void whatIsWrongOrAmbiguousIsRefused(String text) {
    assertThatThrownBy(() -> Cron.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @CsvSource({"61 * * * *, 61, minute", "0 0 24 * * *, 24, hour", "0 0 * * FUN, FUN, weekday"})
  void aWrongFieldIsNamed(String text, String value, String field) {
    assertThatThrownBy(() -> Cron.parse(text))
        .hasMessageStartingWith("cannot have '" + value + "' as its " + field);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      * * * * * *        | PT1S
      */5 * * * *        | PT5M
      0,10 * * * *       | PT50M
      @daily             | PT24H
      0 9-17 * * MON-FRI | PT64H
      @monthly           | P31D
      0 0 29 2 *         | P1461D
      """)
  void theIntervalIsTheLongestTimeBetweenTwoTicks(String text, Duration interval) {
    assertThat(Cron.parse(text).interval()).isEqualTo(interval);
  }
}
