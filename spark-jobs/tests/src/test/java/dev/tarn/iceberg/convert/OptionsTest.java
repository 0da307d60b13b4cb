package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.PLANNED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Lake.Outcome;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.Versions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  private final Lake lake = new Lake();
  private final Source source = lake.create("t").append(0, 5).append(5, 10).deleteByPosition(1);

  @Test
  void byDefaultTheSourceGainsATagAndNothingElse() {
    Snapshot main = source.table().currentSnapshot();
    Set<String> files = Contents.reachable(source.table());

    ConversionResult result = source.sync();

    assertThat(source.table().currentSnapshot().snapshotId()).isEqualTo(main.snapshotId());
    assertThat(((HasTableOperations) source.table()).operations().current().lastSequenceNumber())
        .isEqualTo(main.sequenceNumber());
    assertThat(source.pins()).hasSize(1);
    assertThat(Contents.reachable(source.table())).isEqualTo(files);
    assertThat(Contents.unlisted(source.table())).isEmpty();
    assertThat(result.sourceSnapshotId()).isEqualTo(String.valueOf(main.snapshotId()));
    assertThat(result.cowSnapshotId())
        .isEqualTo(String.valueOf(source.cow().currentSnapshot().snapshotId()));
    assertThat(result.metadataLocation()).isEqualTo(Contents.metadataFile(source.cow()));
    assertThat(result.extraBytes()).isPositive().isEqualTo(result.bytesWritten());
    assertThat(result.deleteFilesApplied()).isEqualTo(1);
    assertThat(result.oldestPinAt()).isAfterOrEqualTo(Instant.ofEpochMilli(main.timestampMillis()));
    assertThat(source.sync().extraBytes()).isEqualTo(result.extraBytes());
  }

  @Test
  void compactSourceStoresNothingTwiceAndReusesNoEarlierCopy() {
    source.sync();
    List<String> side = new ArrayList<>(Contents.locations(source.cow()));
    side.removeAll(Contents.locations(source.table()));

    ConversionResult result = source.append(10, 11).sync("--compact_source");

    assertThat(result).extracting("sourceCompacted", "extraBytes").containsExactly(true, 0L);
    assertThat(Contents.locations(source.table()))
        .isEqualTo(Contents.locations(source.cow()))
        .doesNotContainAnyElementsOf(side);
    assertThat(source.sync("--compact_source").status()).isEqualTo(UP_TO_DATE);
    assertThat(Contents.locations(source.table()))
        .allMatch(file -> file.startsWith(source.table().location() + "/"));

    source.deleteByKey(2).sync("--retain_count=0");
    lake.drop("t_cow");
    Contents.assertWhole(source.table());
  }

  @Test
  void compactSourceCommitsNothingToMainUnlessAFileLosesRows() {
    Source clean = lake.create("clean");
    TableWriter writer = new TableWriter(clean.table());
    writer.append(List.of(writer.row(1L, "a"), writer.row(3L, "b")));
    long main = clean.deleteByKey(2).table().currentSnapshot().snapshotId();

    assertThat(clean.sync("--compact_source").sourceCompacted()).isFalse();
    assertThat(clean.table().currentSnapshot().snapshotId()).isEqualTo(main);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergeSmallFilesLeavesOneFilePerPartitionAndKeepsRowIds(boolean compactSource) {
    Source small = lake.create("small", "format-version", "3");
    small.table().updateSpec().addField(Expressions.bucket("id", 3)).commit();
    small.append(0, 20).append(20, 40).append(40, 60).deleteByPosition(1);
    List<Row> rowIds = lake.sql("SELECT id, _row_id FROM $.small");
    String flag = "--compact_source=" + compactSource;

    assertThat(small.sync("--merge_small_files", flag).filesRewritten()).isEqualTo(9);
    assertThat(Contents.files(small.cow())).hasSize(3);
    assertThat(lake.sql("SELECT id, _row_id FROM $.small_cow"))
        .containsExactlyInAnyOrderElementsOf(rowIds);

    ConversionResult next = small.deleteByPosition(2).sync("--merge_small_files", flag);
    assertThat(next.filesReused()).isEqualTo(2);
  }

  @Test
  void aCopyKeepsItsFilesSpecAndRowOrderAndClaimsNoOther() {
    source.table().updateSpec().addField(Expressions.truncate("id", 100)).commit();
    source.table().replaceSortOrder().desc("id").commit();
    lake.sql("INSERT INTO $.t SELECT id, 'sorted' FROM range(20, 24, 1, 1)");
    source.deleteByPosition(21).sync();

    Table cow = source.cow();
    FileScanTask old = Contents.mayHold(cow, 2).get(0);
    FileScanTask sorted = Contents.mayHold(cow, 22).get(0);
    assertThat(old.spec().isUnpartitioned()).isTrue();
    assertThat(old.file().sortOrderId()).isZero();
    assertThat(sorted.spec().fields()).isEqualTo(source.table().spec().fields());
    // Before Iceberg 1.11, Spark does not say that it has sorted a file.
    assertThat(cow.sortOrder().orderId()).isPositive();
    assertThat(sorted.file().sortOrderId())
        .isEqualTo(Versions.icebergIsAtLeast("1.11") ? cow.sortOrder().orderId() : 0);
    assertThat(Contents.ofFile(cow, sorted.file()))
        .extracting(row -> row.getField("id"))
        .containsExactly(23L, 22L, 20L);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aSupersededSnapshotStaysReadableUntilRetainHasPassed(Method method) {
    long first = Long.parseLong(source.sync(method).cowSnapshotId());
    List<String> rows = Contents.rows(source.cow());

    source.deleteByPosition(2).sync(method);
    source.expire();
    assertThat(Contents.rowsAt(source.cow(), first)).isEqualTo(rows);

    assertThat(source.sync(method, "--retain_count=0").status()).isEqualTo(UP_TO_DATE);
    assertThat(source.cow().snapshots()).hasSize(1);
    assertThat(source.pins()).hasSize(method == REGISTER ? 1 : 0);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aDryRunSaysWhatWouldBeRewrittenAndWritesNothing(Method method) {
    List<Path> files = Contents.onDisk(source.table());
    List<FileScanTask> expected =
        method == REGISTER ? Contents.mayHold(source.table(), 1) : Contents.files(source.table());

    ConversionResult plan = source.trySync(method, "--dry_run");

    assertThat(plan.status()).isEqualTo(PLANNED);
    assertThat(plan.filesRewritten()).isEqualTo(expected.size());
    assertThat(plan.bytesWritten())
        .isEqualTo(expected.stream().mapToLong(FileScanTask::length).sum());
    assertThat(Contents.onDisk(source.table())).isEqualTo(files);
    assertThat(lake.catalog.tableExists(lake.identifier("t_cow"))).isFalse();

    source.sync(method);
    source.append(10, 11).sync(method);
    List<Path> cowFiles = Contents.onDisk(source.cow());
    assertThat(source.trySync(method, "--dry_run", "--retain_count=0").status())
        .isEqualTo(UP_TO_DATE);
    assertThat(source.deleteByKey(2).trySync(method, "--dry_run").filesRewritten()).isEqualTo(1);
    assertThat(Contents.onDisk(source.cow())).isEqualTo(cowFiles);
  }

  @Test
  void cowSchemaAndCowLocationPlaceTheTables(@TempDir Path folder) {
    Lake other = new Lake();

    Outcome outcome =
        lake.convert(
            REGISTER, "--cow_schema", other.schema.toString(), "--cow_location", folder + "/");

    assertThat(outcome.of("t").cowSchema()).isEqualTo(other.schema.toString());
    assertThat(other.load("t_cow").location()).isEqualTo(folder + "/t_cow");
    assertThat(Contents.rows(other.load("t_cow"))).isEqualTo(Contents.rows(source.table()));
  }

  @Test
  void aCowLocationThatOverlapsTheSourceOrThatTheCatalogRefusesFails(@TempDir Path folder) {
    String own = source.table().location();
    for (String location :
        List.of(own, own.replace("file:", "file://") + "/cow", own.replaceFirst("/t$", ""))) {
      assertThat(source.trySync(REGISTER, "--cow_location", location).errorCode())
          .isEqualTo("BAD_LOCATION");
    }
    assertThat(
            new Lake(TestCatalog.HADOOP)
                .create("t")
                .trySync(REGISTER, "--cow_location", folder.toString())
                .errorCode())
        .isEqualTo("BAD_LOCATION");
    assertThat(source.pins()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aCowLocationThatHoldsDataFilesOfTheSourceFails(Method method, @TempDir Path folder) {
    source.table().updateProperties().set("write.data.path", folder + "/data").commit();
    source.append(10, 12);

    assertThat(source.trySync(method, "--cow_location", folder.toString()).errorCode())
        .isEqualTo("BAD_LOCATION");
    assertThat(source.pins()).isEmpty();
    assertThat(Contents.rows(source.table())).hasSize(11);
  }
}
