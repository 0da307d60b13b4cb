package dev.tarn.iceberg.table.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.access.Scopes;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.testing.SharedSpark;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** What one job of a driver leaves for the next. */
class WarmDriverTest {
  private final Lake lake = new Lake();

  @Test
  void aTableIsParsedAgainOnlyOnceItHasChanged() {
    Source source = lake.create("t").append(0, 3);
    TableMetadata first = listed("t").metadata();
    assertThat(listed("t").metadata()).isSameAs(first);

    source.append(3, 5);
    assertThat(listed("t").headId()).isEqualTo(lake.load("t").currentSnapshot().snapshotId());

    lake.catalog.dropTable(lake.identifier("t"), false);
    lake.create("t");
    assertThat(listed("t").uuid()).isEqualTo(lake.load("t").uuid().toString());

    lake.catalog.dropTable(lake.identifier("t"), false);
    assertThat(listed("t")).isNull();
  }

  @Test
  void aReloadParsesOnlyATableThatHasChanged() {
    Source source = lake.create("t").append(0, 3);
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      LakeCatalog catalog = catalogs.get(lake.catalogName);
      LoadedTable first = catalog.load(lake.name("t"));
      assertThat(catalog.reload(first).metadata()).isSameAs(first.metadata());

      TableMetadata edited =
          TableMetadata.buildFrom(withProperty(first.metadata(), "unsaved"))
              .discardChanges()
              .build();
      assertThat(catalog.reload(first.with(edited)).metadata().properties())
          .doesNotContainKey("note");

      source.append(3, 5);
      assertThat(catalog.reload(first).headId())
          .isEqualTo(lake.load("t").currentSnapshot().snapshotId());
    }
  }

  @Test
  void aMetadataFileThatWasWrittenAnewIsReadAgain() {
    lake.create("t");
    TableMetadata first = listed("t").metadata();

    overwrite(first.metadataFileLocation(), withProperty(first, "mended"));

    assertThat(listed("t").metadata().properties()).containsEntry("note", "mended");
  }

  @Test
  void soIsOneOfTheSameLengthUnlessItsNameIsUnique() {
    lake.create("original");
    TableMetadata original = listed("original").metadata();
    String file = original.location() + "/metadata/v1.metadata.json";
    overwrite(file, withProperty(original, "one"));
    lake.catalog.registerTable(lake.identifier("t"), file);
    listed("t");

    overwrite(file, withProperty(original, "two"));

    assertThat(listed("t").metadata().properties()).containsEntry("note", "two");
  }

  @Test
  void theNextJobTakesOverAConnectionIfItHasTheSameSettingsAndStillAnswers() {
    SparkSession spark = lake.sessionWith("spark.tarn.test", lake.schema.toString());
    LakeCatalog first = connectionOfAJob(spark);

    assertThat(connectionOfAJob(spark)).isSameAs(first);
    assertThat(connectionOfAJob(lake.sessionWith("spark.tarn.test", "other"))).isNotSameAs(first);

    first.close();
    assertThat(connectionOfAJob(spark)).isNotSameAs(first);
  }

  @Test
  void anIdleConnectionIsClosedOnceAnotherTakesItsPlaceOrEightNewerOnesAreKept() {
    SparkSession spark = lake.sessionWith("spark.tarn.test", lake.schema.toString());
    LakeCatalog replaced;
    LakeCatalog oldest;
    try (LakeCatalogs longerJob = new LakeCatalogs(spark, Scopes.ALL)) {
      oldest = longerJob.get(lake.catalogName);
      replaced = connectionOfAJob(spark);
    }
    assertClosed(replaced);
    assertThat(oldest.tables(lake.schema)).isEmpty();

    for (int job = 0; job < 8; job++) {
      connectionOfAJob(lake.sessionWith("spark.tarn.test", lake.schema + " " + job));
    }

    assertClosed(oldest);
  }

  private void assertClosed(LakeCatalog catalog) {
    assertThatThrownBy(() -> catalog.tables(lake.schema)).hasMessageContaining("closed pool");
  }

  private LakeCatalog connectionOfAJob(SparkSession spark) {
    try (LakeCatalogs catalogs = new LakeCatalogs(spark, Scopes.ALL)) {
      return catalogs.get(lake.catalogName);
    }
  }

  private LoadedTable listed(String table) {
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      return ParsedMetadata.find(catalogs.get(lake.catalogName), lake.name(table));
    }
  }

  private static TableMetadata withProperty(TableMetadata table, String note) {
    return TableMetadata.buildFrom(table).setProperties(Map.of("note", note)).build();
  }

  private static void overwrite(String file, TableMetadata content) {
    TableMetadataParser.overwrite(
        content, HadoopOutputFile.fromLocation(file, new Configuration()));
  }
}
