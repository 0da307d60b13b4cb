package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.iceberg.testing.Batch.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionUpdate.BatchEntry;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.iceberg.testing.Batch;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Lake.Outcome;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a job reaches that its request does not name. */
class ScopesTest {

  private final Lake own = new Lake();
  private final Lake foreign = new Lake();
  @TempDir private Path folder;

  @BeforeEach
  void limit() {
    own.scopes = Scopes.parse(List.of(fill("$c.$own"), fill("$dir/team")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          schema      | $foreign               | $c.$foreign
          cowSchema   | $foreign               | $c.$foreign
          cowCatalog  | other                  | other.$own
          cowLocation | $dir/team2             | file:$dir/team2
          cowLocation | $dir/team/../elsewhere | *
          """)
  void oneEntryOutsideFailsTheWholeBatch(String field, String value, String missing)
      throws IOException {
    own.create("t").append(0, 3);

    Outcome outcome =
        own.convert(
            Batch.spec(
                Batch.write(
                    folder,
                    entry(own).morTable("t"),
                    entry(own).cowSchema(own.schema.toString()).with(field, fill(value)))));

    assertForbidden(outcome, missing);
    assertThat(outcome.reporter().fed(BatchEntry.class)).isEmpty();
    assertThat(own.catalog.tableExists(own.identifier("t_cow"))).isFalse();
  }

  @Test
  void aReadOnlyScopeSyncsNoRegisterPairButCanTurnItIntoAMirror() {
    Source shared = own.create("shared").append(0, 3);
    shared.sync(Method.REGISTER);
    List<String> pins = shared.append(3, 4).pins();
    Source fresh = own.create("fresh").append(0, 3);
    own.scopes = Scopes.parse(List.of("read-only:*"));

    assertThat(List.of(shared.trySync(null), fresh.trySync(Method.REGISTER)))
        .allSatisfy(
            result -> {
              assertThat(result.errorCode()).isEqualTo("FORBIDDEN");
              assertThat(result.message()).contains("REGISTER changes it", "read-only");
            });
    assertThat(shared.pins()).isEqualTo(pins);
    assertThat(fresh.pins()).isEmpty();
    assertThat(own.catalog.tableExists(own.identifier("fresh_cow"))).isFalse();

    shared.sync(Method.MIRROR);
    shared.assertCowMatches();
  }

  @Test
  void aBatchInsideRunsAndTellsTheServiceItsEntriesUnlessItIsADryRun() throws IOException {
    Source source = own.create("t").append(0, 3);
    Path batch =
        Batch.write(
            folder,
            entry(own).cowLocation(fill("$dir/team/cow")).freshness("2h"),
            entry(own).morTable("absent"));

    assertThat(own.convert(Batch.spec(batch, "--dry_run")).reporter().fed(BatchEntry.class))
        .isEmpty();
    Outcome outcome = own.convert(Batch.spec(batch));

    source.assertCowMatches();
    assertThat(outcome.reporter().fed(BatchEntry.class))
        .extracting("entry.morTable", "entry.freshness")
        .containsExactly(tuple(null, Duration.ofHours(2)), tuple("absent", null));
  }

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "MIRROR"})
  void theCowTableOfAForeignSourceIsNotDroppedAndItsSourceNotNamed(Method method) {
    Source secret = foreign.create("secret").append(0, 3);
    secret.trySync(method, "--cow_schema", own.schema.toString(), "--cow_table", "t_cow");
    List<String> pins = secret.pins();

    Outcome drop = own.drop("t_cow");
    ConversionResult sync = own.create("t").trySync(method);

    assertForbidden(drop, "$c.$foreign");
    assertThat(sync.errorCode()).isEqualTo("FORBIDDEN");
    assertThat(sync.message() + drop.failure().getMessage()).doesNotContain("secret");
    assertThat(secret.pins()).isEqualTo(pins);
    assertThat(Contents.rows(own.load("t_cow"))).hasSize(3);

    own.scopes = Scopes.parse(List.of(own.catalogName));
    assertThat(own.drop("t_cow").failure()).isNull();
  }

  @Test
  void aTableOfASchemaCannotLeadItsCowTableOutOfTheFolder() throws IOException {
    own.create("t").append(0, 3);
    own.create("linked").append(0, 3);
    own.catalog.renameTable(own.identifier(own.create("x").name()), own.identifier("../../up"));
    Path cow = Files.createDirectories(folder.resolve("team/cow"));
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Files.createSymbolicLink(cow.resolve("linked_cow"), elsewhere);

    Outcome outcome = own.convert(MIRROR, "--cow_location", cow.toString());

    assertThat(outcome.of("t").status()).isEqualTo(SYNCED);
    assertThat(outcome.of("linked").errorCode()).isEqualTo("FORBIDDEN");
    assertThat(outcome.of("../../up").errorCode()).isEqualTo("FORBIDDEN");
    assertThat(own.convert(REGISTER, "--dry_run").of("../../up").errorCode())
        .isEqualTo("FORBIDDEN");
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void anUnknownCatalogListsTheIcebergCatalogsThatTheScopesReachInto() {
    String hadoop = new Lake(TestCatalog.HADOOP).catalogName;
    SurveySpec mistyped = new SurveySpec("JDBC_LAKE", own.schema, "t");

    assertThat(own.survey(mistyped).failure()).hasMessageContaining("one of [jdbc_lake],");
    assertThat(foreign.survey(mistyped).failure())
        .hasMessageContainingAll("jdbc_lake", hadoop)
        .hasMessageNotContainingAny("spark_catalog", "warehouse");
    own.scopes = Scopes.parse(List.of("JDBC_LAKE"));
    assertThat(own.survey(mistyped).failure()).hasMessageNotContaining("one of");
  }

  @Test
  void aCatalogsSettingIsNoCatalog() {
    String setting = own.catalogName + ".uri";

    assertThat(foreign.survey(new SurveySpec(setting, own.schema, "t")).failure())
        .hasMessageContaining("no catalog named")
        .hasMessageNotContaining(SharedSpark.get().conf().get("spark.sql.catalog." + setting));
  }

  private void assertForbidden(Outcome outcome, String missing) {
    assertThat(outcome.failure()).hasMessageEndingWith("needs the scope " + fill(missing) + ".");
    assertThat(outcome.failure().error().code()).isEqualTo("FORBIDDEN");
    assertThat(outcome.failure().error().retryable()).isFalse();
    assertThat(outcome.results()).isEmpty();
  }

  private String fill(String text) {
    return text.replace("$c", own.catalogName)
        .replace("$own", own.schema.toString())
        .replace("$foreign", foreign.schema.toString())
        .replace("$dir", folder.toString());
  }
}
