package dev.tarn.contract.conversion;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.InvalidInputException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BatchFileTest {
  private static final String CLEAN =
      """
      {
        "syncs": [
          {"catalog": "lake", "schema": "ventes.été", "morTable": "orders", "cowTable": "fast"},
          {"catalog": "lake", "schema": "events", "morTable": "clicks"}
        ]
      }
      """;

  static Stream<byte[]> savedForms() {
    return Stream.of(
        CLEAN.getBytes(UTF_8),
        ("\uFEFF" + CLEAN).getBytes(UTF_8),
        CLEAN.getBytes(UTF_16),
        CLEAN.getBytes(UTF_16LE),
        ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(UTF_16LE),
        CLEAN.replace("\"}", "\",}").replace("}\n  ]", "},\n  ],").getBytes(UTF_8),
        CLEAN
            .replace("syncs", "Syncs")
            .replace("morTable", "MORTABLE")
            .replace("cowTable", "cow_table")
            .getBytes(UTF_8),
        CLEAN
            .replace("\"orders\"", "\" orders\u00a0\"")
            .replace("\"catalog\"", "\" catalog \"")
            .replace("ventes.", " ventes . ")
            .getBytes(UTF_8),
        CLEAN
            .replace("\"clicks\"", "\"clicks\", \"cowTable\": null // the default\n")
            .getBytes(UTF_8),
        CLEAN.replace("\"clicks\"", "\"clicks\", \"cowTable\": \"\"").getBytes(UTF_8));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void everySavedFormGivesTheSameEntries(byte[] content) {
    List<SyncEntry> entries = BatchFile.parse(content, AllowedRoots.ANY);

    assertThat(entries)
        .extracting(
            entry -> entry.source(entry.morTable()) + " > " + entry.target(entry.morTable()))
        .containsExactly(
            "lake.ventes.été.orders > lake.ventes.été.fast",
            "lake.events.clicks > lake.events.clicks_cow");
    assertThat(entries.get(0).schema().levels()).containsExactly("ventes", "été");
  }

  @Test
  void aBrokenFileNamesItsLineAndColumn() {
    String broken = CLEAN.replace("\"events\",", "\"events\"");

    assertThat(refusal(broken.getBytes(UTF_8))).contains("line 4, column 44");
    assertThat(refusal(broken.getBytes(UTF_16))).contains("line 4, column 44");
    assertThat(refusal(CLEAN.substring(0, 40).getBytes(UTF_8)))
        .contains("line 3", "ends too early");
    assertThat(refusal((CLEAN + CLEAN).getBytes(UTF_8))).contains("line 7, column 1");
    assertThat(refusal(CLEAN.getBytes(ISO_8859_1))).contains("line 3", "save the text as UTF-8");
    assertThat(refusal(new byte[0])).contains("is empty");
  }

  @Test
  void aBlankOrMisspelledTableNeverBecomesTheWholeSchema() {
    assertThat(refusal(CLEAN.replace("\"clicks\"", "\" \"").getBytes(UTF_8)))
        .contains("syncs[1].morTable: must not be empty");
    assertThat(refusal(CLEAN.replace("\"clicks\"", "[\"clicks\"]").getBytes(UTF_8)))
        .contains("syncs[1].morTable");
    assertThat(refusal(CLEAN.replace("morTable", "morTabel").getBytes(UTF_8)))
        .contains("did you mean morTable?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "excludeColumns": "ssn"                       | excludeColumns: must be a list
      "excludeColumns": ""                          | excludeColumns: must be a list
      "excludeColumns": {"ssn": true}               | excludeColumns: must be a list
      "excludeColumns": [" "]                       | must not hold an empty
      "excludeColumns": [["ssn"]]                   | must be a single value
      "excludeColumns": [null]                      | a list holds null
      "excludedColumns": ["ssn"]                    | did you mean excludeColumns?
      "exclude": ["ssn"]                            | applies only to a whole schema
      "columns": ["id"], "excludeColumns": ["ssn"]  | cannot be combined
      "columns": ["id"], "method": "REGISTER"       | applies only to MIRROR
      "branch": " "                                 | branch: must not be empty
      """)
  void aSlipNeverPublishesAColumnOrAnotherBranch(String fields, String fault) {
    assertThat(refusal(CLEAN.replace("\"clicks\"", "\"clicks\", " + fields).getBytes(UTF_8)))
        .contains(fault);
  }

  @Test
  void aKeyGivenTwiceIsRefused() {
    assertThat(
            refusal(
                CLEAN.replace("\"clicks\"", "\"clicks\", \"mortable\": \"taps\"").getBytes(UTF_8)))
        .contains("syncs[1].morTable: is given twice");
  }

  @Test
  void anOptionInTheFileIsRefusedRatherThanIgnored() {
    assertThat(refusal(CLEAN.replace("\"syncs\"", "\"dryRun\": true, \"syncs\"").getBytes(UTF_8)))
        .contains("dryRun");
  }

  private static String refusal(byte[] content) {
    return catchThrowableOfType(
            InvalidInputException.class, () -> BatchFile.parse(content, AllowedRoots.ANY))
        .getMessage();
  }
}
