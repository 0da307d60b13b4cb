package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.Blocker;
import dev.tarn.client.model.BlockerKind;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.DeleteFiles;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.ErasureResult;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobError;
import dev.tarn.client.model.SurveyResult;
import dev.tarn.client.model.SyncStatus;
import dev.tarn.client.model.UpkeepResult;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSummaryTest {
  @ParameterizedTest
  @CsvSource({"0, 0 B", "999, 999 B", "1000, 1 kB", "999999, 1 MB", "12345678901, 12.3 GB", ", -"})
  void bytesWrittenAndRetainedAreShownWithAUnit(Long retained, String shown) {
    ConversionResult result =
        new ConversionResult()
            .catalog("lake")
            .bytesWritten(1500L)
            .retainedBytes(retained)
            .durationMs(7L);

    assertThat(JobSummary.of(new Job(), List.of(result)))
        .containsPattern("WRITTEN +RETAINED")
        .containsPattern(" 1.5 kB +" + shown + " +7");
  }

  @ParameterizedTest
  @CsvSource({"serving, serving.fast.t_cow", "lake, t_cow", ", t_cow"})
  void aCowTableInAnotherCatalogHasItsFullName(String cowCatalog, String shown) {
    ConversionResult result =
        new ConversionResult()
            .catalog("lake")
            .schema("s")
            .morTable("t")
            .cowCatalog(cowCatalog)
            .cowSchema("fast")
            .cowTable("t_cow")
            .status(SyncStatus.SYNCED);

    assertThat(JobSummary.of(new Job(), List.of(result)))
        .containsPattern("lake.s.t +" + shown + " +SYNCED");
  }

  @Test
  void aSurveyOfLongNamesFitsAndKeepsItsRecommendationBesideTheName() {
    String table = "customer_subscription_billing_events_enriched_v2";
    SurveyResult result =
        Surveys.needing(table, Deletes.POSITIONS)
            .schema("finance_reporting")
            .dataBytes(1_234_000_000_000L)
            .deleteFiles(new DeleteFiles().position(0L).equality(18_400L).vectors(0L))
            .reason("Equality deletes may touch most files. ".repeat(8));

    String text = JobSummary.of(new Job(), List.of(result));

    assertThat(text.lines()).allMatch(line -> line.length() <= 120);
    assertThat(text)
        .containsPattern("lake.finance_reporting." + table + " +SURVEYED +MIRROR +POSITIONS")
        .contains("1.23 TB", "DELETE FILES: 18400 equality\n", "REASON: Equality");
  }

  @Test
  void notesWarningsAndErrorsNameFlags() {
    Job job =
        new Job().warnings(List.of("Give maxBytes.")).error(new JobError().message("Give dbName."));
    ConversionResult result = new ConversionResult().catalog("lake").message("Give cowTable.");

    assertThat(JobSummary.of(job, List.of(result)))
        .contains("Give --cow-table.", "Give --max-bytes.", "Give --db-name.");
  }

  @Test
  void upkeepIsListedByRankWithItsFiguresBeforeAndAfter() {
    Function<String, UpkeepResult> of =
        table -> new UpkeepResult().catalog("lake").schema("s").table(table).filesBefore(9L);

    assertThat(
            JobSummary.of(
                new Job(),
                List.of(
                    of.apply("a").filesAfter(9L),
                    of.apply("b").rank(10),
                    of.apply("c").rank(2).filesAfter(1L))))
        .containsPattern("2 +lake.s.c +- +9 -> 1 .*\n10 +lake.s.b .*\n- +lake.s.a +- +9  ")
        .doesNotContain("EXPIRED");
  }

  @Test
  void anErasureNamesEachBlockerAndOnceWhatIsUnseen() {
    Function<String, ErasureResult> of =
        table ->
            new ErasureResult()
                .catalog("lake")
                .schema("s")
                .table(table)
                .unseen(List.of("Backups."));
    Blocker tag = new Blocker().kind(BlockerKind.TAG).name("v1\033[2J\nforged").reason("Drop it.");

    assertThat(
            JobSummary.of(
                new Job(),
                List.of(
                    of.apply("a_cow").source("lake.s.t").blockers(List.of(tag)),
                    of.apply("t").sparedUntil(OffsetDateTime.parse("2026-03-01T12:00:00Z")))))
        .containsSubsequence(
            "lake.s.t ",
            "lake.s.a_cow ",
            "The tag v1",
            " blocks lake.s.a_cow. Drop it.",
            "after 2026-03-01T12:00:00Z")
        .containsOnlyOnce("Backups.")
        .doesNotContain("\033", "\nforged");
  }

  @Test
  void namesInResultsWarningsAndErrorsAreHarmless() throws Exception {
    String name = "t\033[2J\233\nJob forged SUCCEEDED";
    Job job = new Job().warnings(List.of(name)).error(new JobError().message(name));
    ConversionResult result = new ConversionResult().catalog("lake").morTable(name);

    assertThat(List.of(JobSummary.of(job, List.of(result)), Output.toJson(job)))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("\\u009b")
                    .doesNotContain("\033", "\233", "\nJob forged"));
  }
}
