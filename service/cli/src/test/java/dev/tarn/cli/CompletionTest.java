package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
  private static final String PRESS_TAB =
      """
      source "$1"
      COMP_LINE=$2
      read -ra COMP_WORDS <<< "$COMP_LINE"
      [[ $COMP_LINE == *' ' ]] && COMP_WORDS+=('')
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _complete_tarn
      echo "${COMPREPLY[@]}"
      """;

  @ParameterizedTest
  @CsvSource({
    "tarn ser, serve",
    "tarn fol, follow",
    "tarn follow lake.s --mi, --min-interval",
    "tarn upk, upkeep",
    "tarn upkeep lake.s --ma, --max-bytes",
    "tarn erase lake.s --k, --keep",
    "tarn schedules pa, pause",
    "tarn schedules ru, run",
    "tarn pai, pairs",
    "tarn sync lake.s --as, --as-recommended",
    "tarn apply --dr, --dry-run",
    "'tarn tokens create ci --role ', viewer operator admin"
  })
  void bashCompletesCommandsFlagsAndValues(String line, String offered, @TempDir Path folder)
      throws Exception {
    Path script = Files.writeString(folder.resolve("tarn.bash"), Completion.script());

    Process bash =
        new ProcessBuilder("bash", "-c", PRESS_TAB, "bash", script.toString(), line).start();

    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip()).isEqualTo(offered);
  }
}
