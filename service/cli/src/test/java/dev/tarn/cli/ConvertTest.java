package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.PairOption;
import dev.tarn.client.model.SyncInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
        .extracting("method", "deletes", "rewriteAbove", "retain", "retainCount", "mergeSmallFiles")
        .containsOnlyNulls();
  }

  @Test
  void theWordDefaultResetsAnOption() {
    ConversionRequest request =
        request(
            "lake.s.t --retain-count default --merge-small-files=default --deletes=DEFAULT --reset primary-key"
                .split(" "));

    assertThat(request.getReset())
        .containsExactly(
            PairOption.PRIMARY_KEY,
            PairOption.RETAIN_COUNT,
            PairOption.MERGE_SMALL_FILES,
            PairOption.DELETES);
    assertThat(request).extracting("retainCount", "mergeSmallFiles", "deletes").containsOnlyNulls();
    assertThat(request("lake.s.t", "--merge-small-files=false").getMergeSmallFiles()).isFalse();
    assertThat(request("--merge-small-files", "lake.s.t").getMergeSmallFiles()).isTrue();
  }

  @Test
  void theEntriesOfABatchFileKeepTheirOptions(@TempDir Path folder) throws IOException {
    Path batch =
        Files.writeString(
            folder.resolve("batch.json"),
            """
        {"syncs": [{"catalog": "lake", "schema": "s", "method": "register", "deletes": "vectors", "rewriteAbove": 0.5,
                    "retain": "7d", "retainCount": "default", "mergeSmallFiles": true},
                   {"catalog": "lake", "schema": "t", "excludeColumns": ["ssn"], "branch": "b", "tags": ["eod_*"], "include": ["dim_*"]}]}
        """);

    List<SyncInput> entries = request(batch.toString()).getSyncs();

    assertThat(entries.get(1))
        .extracting("excludeColumns", "branch", "tags", "include")
        .containsExactly(List.of("ssn"), "b", List.of("eod_*"), List.of("dim_*"));
    assertThat(entries.subList(0, 1))
        .extracting("method", "deletes", "rewriteAbove", "retain", "reset", "mergeSmallFiles")
        .containsExactly(
            tuple(
                Method.REGISTER,
                Deletes.VECTORS,
                0.5,
                "7d",
                List.of(PairOption.RETAIN_COUNT),
                true));
  }

  @Test
  void listsOfColumnsAddUpAndTheWordDefaultClearsOne() {
    ConversionRequest request =
        request(
            "lake.s",
            "--exclude-columns=ssn, a.b",
            "--exclude-columns=pin",
            "--branch=b",
            "--tags=default",
            "--include=x,y*");

    assertThat(request)
        .extracting("excludeColumns", "branch", "reset")
        .containsExactly(List.of("ssn", "a.b", "pin"), "b", List.of(PairOption.TAGS));
    assertThat(request.getSyncs().get(0).getInclude()).containsExactly("x", "y*");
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
        "lake.s --exclude-columns=",
        "lake.s --exclude-columns ,",
        "lake.s --exclude-columns ssn,",
        "lake.s --columns=",
        "s3a://ops/a.json --include x",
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
