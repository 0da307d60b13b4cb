package dev.tarn.iceberg.table.catalog;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.PLANNED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Crash;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TableBucket;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.sql.RuntimeConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** AWS's own catalog, which creates a table when it is asked to stage one. */
class S3TablesTest {
  private static final String OTHER = "spark.sql.catalog.other";

  private final Lake lake = new Lake(TestCatalog.S3_TABLES);
  private final Source source = lake.create("t").append(0, 5).append(5, 9).deleteByKey(1);

  @ParameterizedTest
  @EnumSource(names = {"MIRROR", "CDC"})
  void onlyARealSyncCreatesTheTable(Method method) {
    ConversionResult planned = source.trySync(method, "--dry_run");
    assertThat(planned.status()).as("%s", planned).isEqualTo(PLANNED);
    assertThat(lake.drop("t_cow", "t").failure()).isNull();
    assertThat(TableBucket.tablesOf(lake.schema)).containsExactly("t");

    source.sync(method, "--verify");
    source.upsert(2, "new").sync(method, "--retain_count=0");
    assertThat(source.sync(method).status()).isEqualTo(UP_TO_DATE);
    assertThat(source.cow().refs()).containsOnlyKeys("main");
    assertThat(source.table().refs()).containsOnlyKeys("main");

    assertThat(lake.drop("t_cow").of("t").status()).isEqualTo(DROPPED);
    assertThat(TableBucket.tablesOf(lake.schema)).containsExactly("t");
  }

  @Test
  void aFirstSyncMayDieWithTheNameTakenOrTheTableEmpty() {
    TableBucket.CRASH_AFTER_CREATE.set(true);
    assertThatThrownBy(() -> source.syncInSteps(MIRROR, step -> {})).isInstanceOf(Crash.class);
    assertThat(TableBucket.tablesOf(lake.schema)).contains("t_cow");

    source.crashAfter(MIRROR, SyncStep.REWRITTEN);

    assertThat(lake.convert(MIRROR).failure()).isNull();
    source.assertCowMatches();
  }

  /** The catalog's commit of a new table does not check that the name is still free. */
  @Test
  void aStalledFirstSyncCannotPublishOverANewerOne() {
    ConversionResult stalled =
        source.syncAround(MIRROR, SyncStep.SECURED, () -> source.deleteByKey(2).sync(MIRROR));

    assertThat(stalled.status()).as("%s", stalled).isEqualTo(UP_TO_DATE);
    source.assertCowMatches();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--dry_run", "--verify"})
  void whatWouldSetATagIsRefusedBeforeAnyWrite(String flag) {
    tag();
    String metadata = Contents.metadataFile(source.table());

    assertRefused(source.trySync(REGISTER, flag));
    assertRefused(source.trySync(MIRROR, flag, "--tags=v*"));
    assertThat(source.trySync(MIRROR, flag, "--cow_location=file:/elsewhere").errorCode())
        .isEqualTo("BAD_LOCATION");
    assertThat(TableBucket.tablesOf(lake.schema)).containsExactly("t");
    assertThat(Contents.metadataFile(source.table())).isEqualTo(metadata);

    source.sync(MIRROR);
    assertRefused(source.trySync(MIRROR, flag, "--tags=v*"));
    assertThat(source.cow().refs()).containsOnlyKeys("main");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "arn:aws:s3tables:us-east-1:111122223333:bucket/b",
        "111122223333:s3tablescatalog/b"
      })
  void aRestEndpointIsKnownByItsWarehouse(String warehouse) {
    tag();
    TestCatalog.REST.start();
    String uri = SharedSpark.get().conf().get("spark.sql.catalog.rest_lake.uri");
    String catalog = inCatalog(Map.of("type", "rest", "uri", uri, "warehouse", warehouse));

    assertRefused(source.trySync(MIRROR, catalog, "--tags=v*"));
  }

  /** Stands for a catalog that Tarn does not know, and that may do as AWS's does. */
  public static final class Unknown extends HadoopCatalog {
    @Override
    public TableBuilder buildTable(TableIdentifier name, Schema columns) {
      throw new AssertionError("Staged " + name);
    }
  }

  @Test
  void aDryRunStagesNothingOnAnUnknownCatalog(@TempDir Path warehouse) throws IOException {
    Files.createDirectory(warehouse.resolve(lake.schema.toString()));
    String catalog =
        inCatalog(
            Map.of("catalog-impl", Unknown.class.getName(), "warehouse", "file:" + warehouse));

    assertThat(source.trySync(MIRROR, catalog, "--dry_run").status()).isEqualTo(PLANNED);
  }

  @Test
  void anErasureIsRefusedSinceNoFileCanBeDeleted() {
    assertThat(new Erasure(source).attempt().of("t").errorCode()).isEqualTo("UNSUPPORTED_CATALOG");
  }

  private void tag() {
    Table table = source.table();
    table.manageSnapshots().createTag("v1", table.currentSnapshot().snapshotId()).commit();
  }

  /** Defines a catalog for this test, and returns the flag that puts the CoW table there. */
  private String inCatalog(Map<String, String> settings) {
    RuntimeConfig conf = SharedSpark.get().conf();
    conf.set(OTHER, SparkCatalog.class.getName());
    settings.forEach((key, value) -> conf.set(OTHER + "." + key, value));
    return "--cow_catalog=other";
  }

  @AfterEach
  void forgetTheCatalog() {
    Stream.of("", ".type", ".uri", ".warehouse", ".catalog-impl")
        .forEach(key -> SharedSpark.get().conf().unset(OTHER + key));
  }

  private static void assertRefused(ConversionResult result) {
    assertThat(result.errorCode()).as("%s", result).isEqualTo("UNSUPPORTED_CATALOG");
    assertThat(result.message()).contains("S3 Tables stops expiring");
  }
}
