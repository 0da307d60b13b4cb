package dev.tarn.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.e2e.Command;
import dev.tarn.e2e.TarnProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows the guides as a reader does: in one terminal, against one service. The service is started
 * beforehand, so that "tarn demo" ends once it has made the samples.
 */
@Tag("full")
class GuidesIT {
  private static final Set<String> SLOW = Set.of("read-changes.md", "serve-analysts.md");

  /** The steps with which first-pair.md makes the samples and sets up the terminal. */
  private static final int STEPS_TO_START = 2;

  @TempDir static Path folder;
  private static TarnProcess tarn;
  private static Terminal terminal;

  @BeforeAll
  static void start() throws IOException {
    tarn = new TarnProcess(folder.resolve("tarn home")).adminTokenInHome().start();
    terminal = new Terminal(TarnProcess.INSTALL, tarn.home, folder);
  }

  @AfterAll
  static void stop() throws IOException {
    tarn.close();
  }

  /** The other guides need the samples and the variables that first-pair.md sets up. */
  static Stream<Page> guides() throws IOException {
    return Page.guides().stream()
        .filter(guide -> !isSlow(guide))
        .sorted(Comparator.comparing(guide -> !guide.file().endsWith("first-pair.md")));
  }

  @ParameterizedTest
  @MethodSource("guides")
  void itsCommandsEndAndPrintAsTheGuideShows(Page guide) throws IOException {
    follow(terminal, Step.of(guide));
  }

  @Test
  @Tag("slow")
  void soDoThoseOfTheGuidesThatRunLessOften() throws IOException {
    // The first steps change the folder, so they cannot run twice in one terminal.
    Terminal own = new Terminal(TarnProcess.INSTALL, tarn.home, folder);
    follow(own, Step.of(guides().findFirst().orElseThrow()).subList(0, STEPS_TO_START));
    List<Page> slow = Page.guides().stream().filter(GuidesIT::isSlow).toList();
    assertThat(slow).hasSameSizeAs(SLOW);

    for (Page guide : slow) {
      follow(own, Step.of(guide));
    }
  }

  private static boolean isSlow(Page guide) {
    return SLOW.contains(guide.file().getFileName().toString());
  }

  private static void follow(Terminal window, List<Step> steps) throws IOException {
    assertThat(steps).isNotEmpty();

    for (Step step : steps) {
      Command ran = window.run(step.commands());

      assertThat(ran.status())
          .as("%s%n%s", step.commands(), ran.out())
          .isEqualTo(step.exitStatus());
      assertThat(ran.out())
          .as("%s%n%s", step.commands(), step.shownOutput())
          .containsPattern(step.outputPattern())
          .doesNotContain("Exception in thread");
    }
  }
}
