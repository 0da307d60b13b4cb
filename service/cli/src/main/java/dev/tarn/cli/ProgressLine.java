package dev.tarn.cli;

import dev.tarn.client.model.Job;
import dev.tarn.client.model.WaitingFor;
import dev.tarn.contract.input.Printable;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Shows progress on standard error: a bar on a terminal, a line per change elsewhere. */
final class ProgressLine {
  private static final int WIDTH = 24;

  private final PrintStream out;
  private final boolean terminal;
  private String shown = "";
  private String explained = "";

  ProgressLine(PrintStream out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
  }

  void show(Job job) {
    int done = job.getProgress().getDone();
    Integer total = job.getProgress().getTotal();
    int attempts = job.getAttempts().size();
    String text =
        job.getState()
            + (total == null ? "" : " " + done + "/" + total)
            + (attempts > 1 ? " (attempt " + attempts + ")" : "");
    explain(job.getWaitingFor());
    show(text, done, total == null ? 0 : total);
    if (job.getFinishedAt() != null) {
      end();
    }
  }

  /** On a line of its own, since a bar that wraps cannot be drawn again in place. */
  private void explain(@Nullable WaitingFor obstacle) {
    if (obstacle != null && !obstacle.getMessage().equals(explained)) {
      explained = obstacle.getMessage();
      out.println((terminal ? "\r\033[K" : "") + Printable.line(explained));
      shown = terminal ? "" : shown;
    }
  }

  void show(String text, int done, int total) {
    if (text.equals(shown)) {
      return;
    }
    shown = text;
    if (terminal) {
      int filled = total == 0 ? 0 : WIDTH * Math.min(done, total) / total;
      out.print("\r\033[K[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + text);
      out.flush();
    } else {
      out.println(text);
    }
  }

  /** Leaves the bar's line. */
  void end() {
    if (terminal && !shown.isEmpty()) {
      out.println();
    }
  }
}
