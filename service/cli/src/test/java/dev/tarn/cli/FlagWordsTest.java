package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.ApiException;
import dev.tarn.contract.input.Fault;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class FlagWordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Choose another cowTable.                     | Choose another --cow-table.
          remove it or morTable                        | remove it or the table argument
          each is named {morTable}_cow                 | each is named {table}_cow
          Leave cowCatalog out, or give method MIRROR. | Leave --cow-catalog out, or give --method MIRROR.
          To convert it anyway, name it in include.    | To convert it anyway, name it in --include.
          Choose another baseLocation or dbName.       | Choose another --base-location or --db-name.
          """)
  void aMessageNamesFlags(String sent, String shown) {
    assertThat(FlagWords.in(sent)).isEqualTo(shown);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Cannot sync lake.s.cowTable: dbName.orders has no column 'primaryKey'",
        "s3a://lake/dryRun/maxBytes_2 is gone",
        "Equality deletes may touch its columns, and its method is REGISTER"
      })
  void namesValuesAndPlainWordsStay(String message) {
    assertThat(FlagWords.in(message)).isEqualTo(message);
  }

  @ParameterizedTest
  @CsvSource({
    "convert a.b a.c --cow-location x, syncs[1].cowLocation, --cow-location",
    "convert batch.json, syncs[1].cowLocation, syncs[1].cowLocation",
    "convert a.b.c, syncs[0].morTable, the source table",
    "follow a.b, conversion.parallelism, --parallelism",
    "convert a.b, conf.spark.x, --conf spark.x",
    "convert a.b, labels, --label",
    "drop a.b.c, cowTable, the CoW table",
    "oms refresh, sources[0].path, --source",
    "oms refresh, triggerInterval, --every",
    "schedules run nightly, conversion.engine, conversion.engine"
  })
  void aFaultGoesByWhatWasTyped(String line, String field, String shown) {
    List<CommandLine> commands = Tarn.commandLine().parseArgs(line.split(" ")).asCommandLineList();
    Fault fault = new Fault(field, "is wrong");
    ApiException refused =
        new ApiException(400, "", null, Output.toJson(Map.of("errors", List.of(fault, fault))));

    assertThat(FlagWords.refusal(refused, commands.get(commands.size() - 1).getCommandSpec()))
        .isEqualTo("Cannot accept the request: " + shown + ": is wrong");
  }
}
