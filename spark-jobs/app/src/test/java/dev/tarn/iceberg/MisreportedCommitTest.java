package dev.tarn.iceberg;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.lake.LakeCatalogs;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.testing.SharedSpark;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The catalog refuses a commit that it applied, or would accept one that it should refuse. */
class MisreportedCommitTest {
  @ParameterizedTest
  @CsvSource({
    "REGISTER, false, 409",
    "REGISTER, true, 409",
    "CDC, false, 409",
    "REGISTER, false, 500",
    "REGISTER, true, 500",
    "REGISTER, false, 503",
    "CDC, false, 500"
  })
  void noFileOfEitherTableIsLost(Method method, boolean compactSource, int status) {
    String[] flags = {"--retain", "0s", "--compact_source=" + compactSource};
    // REGISTER commits to pin, house and publish. The first round registers the table.
    for (int commit = 1; commit <= (method == REGISTER ? 3 : 1); commit++) {
      Source source = new Lake(TestCatalog.REST).create("t").append(0, 5);
      for (int round = 0; round < 2; round++) {
        List<String> rows = Contents.rows(source.deleteByPosition(round).table());
        RestCatalogServer.misreport(commit, status);

        ConversionResult result = source.trySync(method, flags);

        assertThat(RestCatalogServer.hasMisreported()).isTrue();
        assertThat(result.errorCode()).as("%s", result).isIn(null, "UNAVAILABLE");
        source.sync(method, flags);
        source.expire();
        assertThat(Contents.rows(source.table())).isEqualTo(rows);
        assertThat(Contents.rows(source.cow())).isEqualTo(rows);
      }
    }
  }

  @Test
  void aCommitThatStalledPastAHadoopCatalogsCleanUpIsAConflict() {
    Lake lake = new Lake(TestCatalog.HADOOP);
    Source source =
        lake.create(
                "t",
                "write.metadata.delete-after-commit.enabled",
                "true",
                "write.metadata.previous-versions-max",
                "1")
            .append(0, 1);
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get())) {
      LoadedTable stale = catalogs.get(lake.catalogName).load(lake.name("t"));
      source.append(1, 2).append(2, 3).append(3, 4).append(4, 5);

      assertThatThrownBy(
              () ->
                  stale.commit(
                      TableMetadata.buildFrom(stale.metadata())
                          .setProperties(Map.of("a", "b"))
                          .build()))
          .isInstanceOf(CommitFailedException.class);
    }
    assertThat(Contents.rows(source.table())).hasSize(5);
  }
}
