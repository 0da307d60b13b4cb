package dev.tarn.iceberg.table.catalog;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.survey.SurveyResult;
import dev.tarn.contract.survey.SurveyResult.SurveyStatus;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Gate.Reply;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.OddTables;
import java.util.List;
import org.apache.iceberg.hive.HiveCatalog;
import org.junit.jupiter.api.Test;

/** No table or view of a schema stops the work on its others. */
class OddNeighboursTest {
  @Test
  void aHiveDatabaseMayHoldAnything() throws Exception {
    Lake lake = new Lake(TestCatalog.HIVE);
    Source source = lake.create("t").append(0, 5).deleteByPosition(1);
    new OddTables(((HiveCatalog) lake.catalog).getConf(), lake.schema.toString())
        .addForeign()
        .addIceberg("lost", "file:/absent/v1.metadata.json")
        .addIceberg("unlinked", "unlinked://bucket/v1.metadata.json");

    assertThat(lake.convert(MIRROR).results())
        .extracting("morTable", "status")
        .containsExactlyInAnyOrder(
            tuple("t", SyncStatus.SYNCED),
            tuple("lost", SyncStatus.FAILED),
            tuple("unlinked", SyncStatus.FAILED));
    source.assertCowMatches();
    assertThat(survey(lake))
        .extracting("table", "status")
        .containsExactlyInAnyOrder(
            tuple("t", SurveyStatus.SURVEYED),
            tuple("t_cow", SurveyStatus.SKIPPED),
            tuple("lost", SurveyStatus.FAILED),
            tuple("unlinked", SurveyStatus.FAILED));
  }

  @Test
  void theViewsNeedNotBeListed() {
    Lake lake = new Lake(TestCatalog.REST);
    lake.create("t").append(0, 5).deleteByPosition(1);
    Gate gate =
        (request, server) ->
            request.uri().matches(".*/views(\\?.*)?")
                ? Reply.error(403, "ForbiddenException", "No")
                : server.get();

    assertThat(lake.behind(gate, () -> survey(lake)))
        .extracting("status")
        .containsExactly(SurveyStatus.SURVEYED);
    assertThat(lake.behind(gate, () -> lake.convert(MIRROR)).failure()).isNull();
  }

  private static List<SurveyResult> survey(Lake lake) {
    return lake.survey(new SurveySpec(lake.catalogName, lake.schema, null))
        .reporter()
        .results(SurveyResult.class);
  }
}
