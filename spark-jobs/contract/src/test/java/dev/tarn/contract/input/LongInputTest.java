package dev.tarn.contract.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.conversion.ConversionFlags;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.oms.SourcePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The inputs are so long that work which grows with their square would take minutes or hours. */
class LongInputTest {
  private static final int LONG = 2_000_000;

  @Test
  void aDatabasePatternWithManyStarsIsAnswered() {
    SourcePattern.Databases pattern =
        (SourcePattern.Databases) SourcePattern.parse("*a".repeat(20) + "*b");

    assertThat(pattern.matches("a".repeat(250))).isFalse();
    assertThat(pattern.matches("A".repeat(250) + "B")).isTrue();
  }

  @Test
  void aLongSourceIsReadButNotAdmitted() {
    SourcePattern stored = SourcePattern.parse("delta.`" + "/".repeat(LONG));

    assertThatThrownBy(() -> stored.within(AllowedRoots.ANY)).hasMessageContaining("4096");
    assertThat(SourcePattern.parse("DELTA.`s3://a/b`"))
        .isEqualTo(new SourcePattern.TablePath("s3://a/b"));
  }

  @ParameterizedTest
  @CsvSource({
    "x://me:pass@host, true",
    "x://:a:b@host, true",
    "x://me:a:b@host, true",
    "x://me:@host, false",
    "x://me@host:1, false"
  })
  void aLoginInAUrlIsFoundBehindAnyNumberOfColons(String url, boolean secret) {
    assertThat(Secrets.isSecret("uri", "x://" + ":".repeat(LONG / 10) + " " + url))
        .isEqualTo(secret);
  }

  @Test
  void aListOfTablesIsLimitedInCountAndInWhatItRepeats() {
    assertThatThrownBy(() -> convert("--mor_table", tables(LONG / 10)))
        .hasMessage("--mor_table: has 200000 entries; the limit is 10000");
    assertThatThrownBy(
            () -> convert("--mor_table", tables(10_000), "--cow_schema", "x".repeat(LONG)))
        .hasMessageContainingAll("more than 4 MB", "--cow_schema: must be at most 255");
  }

  @Test
  void whatIsAtItsLimitIsTaken() {
    assertThat(convert("--mor_table", tables(10_000), "--primary_key", "k".repeat(200)))
        .isEqualTo(10_000);
    assertThat(convert("--exclude", "*".repeat(1024), "--cow_location", "/".repeat(4096))).isOne();
  }

  private static int convert(String... flags) {
    List<String> arguments = new ArrayList<>(List.of("--catalog", "c", "--schema", "s"));
    arguments.addAll(List.of(flags));
    return ConversionFlags.parse(Method.REGISTER, arguments, AllowedRoots.ANY, new Faults())
        .syncs()
        .size();
  }

  private static String tables(int count) {
    return IntStream.range(0, count).mapToObj(i -> "t" + i).collect(Collectors.joining(","));
  }
}
