package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A request that selects nothing does not succeed without a word. */
class MistypedNamesTest {
  private final Lake lake = new Lake();
  private final String schema = lake.catalogName + "." + lake.schema;

  @Test
  void everyJobOnASchemaWithNoTableSaysSo() {
    assertThat(
            List.of(
                lake.convert(MIRROR),
                lake.survey(new SurveySpec(lake.catalogName, lake.schema, null)),
                upkeep(selection(null)),
                erase(selection(null))))
        .allSatisfy(
            outcome ->
                assertThat(outcome.reporter().warnings())
                    .containsExactly(
                        "The schema %s has no Iceberg table, so there is nothing to do in it."
                            .formatted(schema)));
  }

  @Test
  void upkeepAndErasureFailOnAMistypedTableOrSchema() {
    TableSelection elsewhere =
        new TableSelection(lake.catalogName, Namespace.parse("mistyped"), null, List.of());

    assertThat(List.of(upkeep(selection("ordres")), erase(selection("ordres"))))
        .allSatisfy(
            outcome ->
                assertThat(outcome.failure())
                    .hasMessageContaining("there is no Iceberg table " + schema + ".ordres"));
    assertThat(List.of(upkeep(elsewhere), erase(elsewhere)))
        .allSatisfy(
            outcome ->
                assertThat(outcome.failure()).hasMessageContaining("has no schema mistyped"));
  }

  @Test
  void aPatternThatMatchesNoTableIsNamed() {
    lake.create("tmp_1");

    assertThat(
            lake.convert(MIRROR, "--exclude=tmp_*,tpm_*", "--include=tmp_?,ordres")
                .reporter()
                .warnings())
        .containsExactly(
            "No table of %s matches 'ordres' in include.".formatted(schema),
            "No table of %s matches 'tpm_*' in exclude.".formatted(schema));
    assertThat(
            List.of(
                upkeep(selection(null, "tmp_*", "tpm_*")),
                erase(selection(null, "tmp_*", "tpm_*"))))
        .allSatisfy(
            outcome ->
                assertThat(outcome.reporter().warnings())
                    .containsExactly(
                        "No table of %s matches 'tpm_*' in exclude.".formatted(schema)));
  }

  @Test
  void aPatternThatMatchesNoTagIsNamedWhenThePairGetsIt() {
    Source source = lake.create("t").append(0, 3);

    assertThat(source.trySync(MIRROR, "--tags=relase-*").message())
        .isEqualTo("No tag of the source matches: relase-*.");
    assertThat(source.trySync(MIRROR, "--tags=relase-*").message()).isNull();
    assertThat(source.trySync(MIRROR, "--tags=relase-*,v?").message())
        .isEqualTo("No tag of the source matches: v?.");
  }

  private TableSelection selection(@Nullable String table, String... exclude) {
    return new TableSelection(lake.catalogName, lake.schema, table, List.of(exclude));
  }

  private Lake.Outcome upkeep(TableSelection tables) {
    return lake.upkeep(
        new UpkeepSpec(List.of(tables), Deletes.REWRITE, 0.3, null, null, false, null));
  }

  private Lake.Outcome erase(TableSelection tables) {
    return lake.erase(new ErasureSpec(tables, Duration.ZERO, false, List.of()));
  }
}
