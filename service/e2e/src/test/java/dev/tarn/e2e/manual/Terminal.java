package dev.tarn.e2e.manual;

import dev.tarn.e2e.Command;
import dev.tarn.e2e.TarnProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs commands in Bash, and keeps variables and the working folder from one call to the next. */
final class Terminal {
  private static final String PRELUDE =
      """
      exec 2>&1
      cd "$TERMINAL_START"
      source "$TERMINAL_STATE"
      trap '{ export -p; printf "cd %q\\n" "$PWD"; } > "$TERMINAL_STATE"' EXIT
      set -o allexport -o errexit -o nounset -o pipefail
      """;

  private final Map<String, String> environment;

  /** Temporary files, the commands' too, go into the scratch folder. */
  Terminal(Path startFolder, Path tarnHome, Path scratch) throws IOException {
    environment =
        Map.of(
            "TERMINAL_START", startFolder.toString(),
            "TERMINAL_STATE", Files.createTempFile(scratch, "state", ".sh").toString(),
            "TARN_HOME", tarnHome.toString(),
            "TARN_CLASS_ARCHIVE", TarnProcess.CLASS_ARCHIVE.toString(),
            "TARN_COLUMNS", "120",
            "TMPDIR", scratch.toString());
  }

  /** Stops at the first command that fails. Standard error is part of the output. */
  Command run(String commands) throws IOException {
    return Command.run(environment, List.of("bash", "-c", PRELUDE + commands));
  }
}
