package dev.tarn.cli;

import static dev.tarn.cli.Surveys.ended;
import static dev.tarn.cli.Surveys.failed;
import static dev.tarn.cli.Surveys.needing;
import static dev.tarn.cli.Surveys.plain;
import static dev.tarn.cli.Surveys.succeeded;
import static dev.tarn.client.model.Deletes.POSITIONS;
import static dev.tarn.client.model.Deletes.REWRITE;
import static dev.tarn.client.model.Deletes.VECTORS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.SyncInput;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class RecommendationsTest {
  private static List<SyncInput> entries(String line, Surveyed survey, ConvertedTable... pairs) {
    ConversionRequest request =
        CommandLine.populateCommand(new Convert(), line.split(" ")).request();
    Recommendations recommended =
        new Recommendations(request.getSyncs().get(0), survey, List.of(pairs));
    recommended.requireListsStay(request, List.of(pairs));
    return recommended.entries();
  }

  private static ConvertedTable pair(String cowTable) {
    return new ConvertedTable()
        .cowCatalog("lake")
        .cowSchema("s")
        .cowTable(cowTable)
        .followed(false)
        .lastSyncedAt(OffsetDateTime.parse("2026-03-01T12:00:00Z"));
  }

  @Test
  void onlyNewPairsGetTheRecommendedDeletes() {
    Surveyed survey =
        succeeded(
            needing("known", POSITIONS),
            needing("forgotten", POSITIONS),
            plain("forgotten_cow"),
            needing("never_synced", POSITIONS),
            needing("v1.2", VECTORS),
            needing("tmp_a", VECTORS),
            needing("cheap", REWRITE));

    assertThat(
            entries(
                "lake.s --exclude tmp_* --cow-location /cow/",
                survey,
                pair("known_cow"),
                pair("never_synced_cow").lastSyncedAt(null)))
        .allMatch(entry -> entry.getMethod() == null)
        .extracting(SyncInput::getMorTable, SyncInput::getDeletes, SyncInput::getCowLocation)
        .containsExactly(
            tuple(null, null, "/cow/"),
            tuple("never_synced", POSITIONS, "/cow/never_synced_cow"),
            tuple("`v1.2`", VECTORS, "/cow/v1.2_cow"));
  }

  @Test
  void nothingThatAPairLeavesOutCanBePublished() {
    Surveyed survey = succeeded(needing("t", POSITIONS), needing("renamed", POSITIONS));
    ConvertedTable hiding = pair("t_cow").excludeColumns(List.of("ssn"));

    assertThatThrownBy(() -> entries("lake.s --exclude-columns email", survey, hiding))
        .hasMessageContaining("lake.s.t_cow has a list of columns of its own");
    assertThat(entries("lake.s --exclude-columns email --exclude t", survey, hiding)).hasSize(2);
    assertThat(entries("lake.s --exclude-columns ssn", survey, hiding))
        .extracting(SyncInput::getMorTable, SyncInput::getOfSchema)
        .containsExactly(tuple(null, null), tuple("renamed", true));
  }

  @Test
  void aPairIsKnownByItsCowTable() {
    Surveyed survey = succeeded(needing("t", POSITIONS));

    assertThat(entries("lake.s.t --cow-table FAST", survey, pair("fast")))
        .extracting(SyncInput::getDeletes)
        .containsOnlyNulls();
    assertThat(entries("lake.s.t", survey, pair("fast")))
        .extracting(SyncInput::getDeletes)
        .containsExactly(POSITIONS);
  }

  @Test
  void aTableThatOnlyLosesAColumnIsIncluded() {
    Surveyed survey = succeeded(needing("people", REWRITE).filesTouched(0L), plain("regions"));

    assertThat(entries("lake.s --include dim_*", survey))
        .flatExtracting(SyncInput::getInclude)
        .containsExactly("dim_*", "people");
  }

  @Test
  void aFailedTableStopsAllUnlessItIsExcluded() {
    Surveyed survey = ended(JobState.FAILED, 2, needing("a", POSITIONS), failed("b"));

    assertThatThrownBy(() -> entries("lake.s", survey))
        .hasMessageContainingAll("--exclude", "lake.s.b: Access is denied.");
    assertThat(entries("lake.s --exclude b", survey)).hasSize(2);
  }

  @Test
  void aSurveyThatDidNotReachEveryTableStopsAll() {
    assertThat(List.of(ended(JobState.CANCELLED, 0), ended(JobState.FAILED, 2, failed("b"))))
        .allSatisfy(
            survey ->
                assertThatThrownBy(() -> entries("lake.s --exclude b", survey))
                    .hasMessageContaining("did not finish"));
  }

  @Test
  void aNamedTableThatNeedsNoConversionIsRefusedUnlessItHasAPair() {
    assertThatThrownBy(() -> entries("lake.s.t", succeeded(plain("t"))))
        .hasMessageContainingAll("recommends no conversion", "It has no deletes.");
    assertThat(entries("lake.s.t", succeeded(plain("t")), pair("t_cow"))).hasSize(1);
  }
}
