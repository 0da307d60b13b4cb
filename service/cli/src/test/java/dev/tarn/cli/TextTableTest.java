package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TextTableTest {
  private static final String PROSE = "some words ".repeat(30).strip();

  @Test
  void columnsWithNoRoomGoBelowTheirRowAndNothingIsCut() {
    String name = "lake.s." + "t".repeat(100);
    String text =
        TextTable.of(List.of(name, "short"))
            .column("TABLE", table -> table)
            .column("STATUS", table -> "OK")
            .column("FILES", table -> table.equals(name) ? 7 : null)
            .column("SIZE", table -> table.equals(name) ? "1 GB" : null)
            .messages("NOTE", table -> table.equals(name) ? PROSE : null)
            .toString();

    assertThat(text.lines()).allMatch(line -> line.length() <= 120);
    assertThat(text)
        .containsPattern("^TABLE +STATUS\n" + name + "  OK\n  FILES: 7  SIZE: 1 GB\n  NOTE: some")
        .containsPattern("words\nshort +OK\n$")
        .containsIgnoringWhitespaces(PROSE);
  }

  @Test
  void codeStaysOnOneLine() {
    assertThat(TextTable.of(List.of("t")).column("TABLE", t -> t).code("SQL", t -> PROSE))
        .hasToString("TABLE\nt\n  SQL: " + PROSE + "\n");
  }

  @Test
  void aLastColumnWithRoomWrapsInPlace() {
    String text =
        TextTable.of(List.of("catalog"))
            .column("CHECK", item -> item)
            .messages("NOTE", item -> PROSE)
            .toString();

    assertThat(text).startsWith("CHECK    NOTE\ncatalog  some").containsIgnoringWhitespaces(PROSE);
    assertThat(text.lines().skip(2))
        .hasSize(2)
        .allMatch(line -> line.length() <= 120 && line.matches(" {9}\\w.*"));
  }
}
