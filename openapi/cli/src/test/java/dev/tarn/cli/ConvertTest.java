package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.SyncInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ConvertTest {
  private static ConversionRequest request(String... words) {
    return CommandLine.populateCommand(new Convert(), words).request();
  }

  @ParameterizedTest
  @CsvSource({
    "lake.sales.orders, sales, orders",
    "lake.sales, sales,",
    "lake.a.b.*, a.b,",
    "lake.a.b.c, a.b, c",
    "lake.`v1.2`.`t.u`, `v1.2`, `t.u`"
  })
  void aNameIsATableOrASchema(String name, String schema, String table) {
    assertThat(request(name).getSyncs())
        .extracting(SyncInput::getCatalog, SyncInput::getSchema, SyncInput::getMorTable)
        .containsExactly(tuple("lake", schema, table));
  }

  @Test
  void aMirrorTakesItsCatalogFromTheFlag() {
    ConversionRequest request =
        request("lake.s.t", "--method", "MIRROR", "--cow-catalog", "serving");

    assertThat(request.getMethod()).isEqualTo(Method.MIRROR);
    assertThat(request.getSyncs()).extracting(SyncInput::getCowCatalog).containsExactly("serving");
  }

  @Test
  void theEntriesOfABatchFileKeepTheirCatalogs(@TempDir Path folder) throws IOException {
    Path batch =
        Files.writeString(
            folder.resolve("batch.json"),
            """
        {"syncs": [{"catalog": "lake", "schema": "s", "morTable": "a", "cowCatalog": "`serving.eu`"},
                   {"catalog": "lake", "schema": "s", "morTable": "b"}]}
        """);

    assertThat(request(batch.toString()).getSyncs())
        .extracting(SyncInput::getCowCatalog)
        .containsExactly("`serving.eu`", "lake");
  }

  @Test
  void freshnessComesFromTheFlagAndFromEachEntry(@TempDir Path folder) throws IOException {
    Path batch =
        Files.writeString(
            folder.resolve("batch.json"),
            """
        {"syncs": [{"catalog": "lake", "schema": "a", "freshness": "90m"},
                   {"catalog": "lake", "schema": "b", "freshness": "default"},
                   {"catalog": "lake", "schema": "c"}]}
        """);

    ConversionRequest request = request(batch.toString(), "--freshness", "2h");

    assertThat(request.getFreshness()).isEqualTo("2h");
    assertThat(request.getSyncs())
        .extracting(SyncInput::getFreshness)
        .containsExactly("90m", "default", null);
  }

  @Test
  void storageOptionsAreSentOnlyIfGiven() {
    assertThat(
            request(
                "lake.s.t",
                "--deletes",
                "POSITIONS",
                "--rewrite-above",
                "0.5",
                "--retain-count",
                "0"))
        .extracting("deletes", "rewriteAbove", "retainCount")
        .containsExactly(Deletes.POSITIONS, 0.5, 0);
    assertThat(request("lake.s.t"))
        .extracting("deletes", "rewriteAbove", "retainCount")
        .containsOnlyNulls();
  }

  @Test
  void aUriIsLeftForTheEngineToRead() {
    assertThat(request("s3a://ops/tables.json").getSyncJson()).isEqualTo("s3a://ops/tables.json");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders",
        "lake.*",
        "lake..t",
        "absent.json",
        "s3a://ops/a.json lake.s.t",
        "s3a://ops/a.json --cow-table x",
        "s3a://ops/a.json --cow-catalog x"
      })
  void whatIsUnclearIsRefused(String line) {
    assertThatThrownBy(() -> request(line.split(" ")))
        .isInstanceOf(CommandFailure.class)
        .hasMessageStartingWith("Cannot ");
  }
}
