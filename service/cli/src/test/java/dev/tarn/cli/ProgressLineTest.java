package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Progress;
import dev.tarn.client.model.WaitingFor;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private static String shown(boolean terminal) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ProgressLine line = new ProgressLine(new PrintStream(bytes, true, UTF_8), terminal);
    for (int done : new int[] {1, 1, 2}) {
      line.show(new Job().state(JobState.RUNNING).progress(new Progress().done(done).total(4)));
    }
    return bytes.toString(UTF_8);
  }

  @Test
  void aTerminalGetsOneLineThatIsRedrawn() {
    assertThat(shown(true))
        .doesNotContain("\n")
        .endsWith("\r\033[K[############------------] RUNNING 2/4");
  }

  @Test
  void aPipeGetsALinePerChange() {
    assertThat(shown(false)).isEqualTo("RUNNING 1/4\nRUNNING 2/4\n");
  }

  @Test
  void whatAQueuedJobWaitsForIsSaidOnce() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ProgressLine line = new ProgressLine(new PrintStream(bytes, true, UTF_8), false);
    Job job = new Job().state(JobState.QUEUED).progress(new Progress().done(0));

    line.show(job);
    line.show(job.waitingFor(new WaitingFor().message("It waits.")));
    line.show(job);

    assertThat(bytes.toString(UTF_8)).isEqualTo("QUEUED\nIt waits.\n");
  }
}
