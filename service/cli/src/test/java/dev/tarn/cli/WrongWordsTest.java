package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WrongWordsTest {
  @ParameterizedTest
  @CsvSource({
    "pair, Did you mean: tarn pairs?",
    "schedule run nightly, Did you mean: tarn schedules?",
    "schedules puase nightly, Did you mean: tarn schedules pause?",
    "schedules create, Did you mean: tarn apply -f <file>?",
    "jobs list, Did you mean: tarn jobs?",
    "jobs cancel 1, Did you mean: tarn cancel?",
    "job logs 1, Did you mean: tarn logs?",
    "jobs 00000000-0000-0000-0000-000000000001, Did you mean: tarn job 00000000-",
    "compact lake.s, Did you mean: tarn upkeep <what>?",
    "xyzzy, Usage: tarn",
    "convert lake.s --cow_table t, --cow-table",
    "sync lake.s --url none --as-recommended --deletes vectors, cannot be combined with --deletes",
    "convert lake.s --url none --as-recommended --method default, or the value default",
    "follow lake.s --url none --as-recommended --no-wait, cannot be combined with --no-wait"
  })
  void aWrongCommandLineIsAnsweredWithHelp(String line, String help) {
    StringWriter err = new StringWriter();

    int status = Tarn.commandLine().setErr(new PrintWriter(err)).execute(line.split(" "));

    assertThat(err.toString()).contains(help);
    assertThat(status).isEqualTo(2);
  }
}
