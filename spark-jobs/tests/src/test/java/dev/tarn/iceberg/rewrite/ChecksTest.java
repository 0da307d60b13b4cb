package dev.tarn.iceberg.rewrite;

import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.rewrite.GroupOutput.Tally;
import dev.tarn.iceberg.rewrite.check.RowCountCheck;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;

/** Nothing is committed that a check finds wrong. */
class ChecksTest {
  private final Lake lake = new Lake();

  /** ORC has no checksums, which would tell of a changed byte before the values do. */
  private final Source source =
      lake.create("t", "write.format.default", "orc", "write.orc.compression-codec", "none")
          .append(0, 5)
          .append(5, 10)
          .deleteByPosition(1);

  @ParameterizedTest
  @CsvSource({"REGISTER, false", "REGISTER, true", "MIRROR, false", "CDC, false"})
  void verifyStopsANewFileWithOtherValuesBeforeAnyCommit(Method method, boolean compactSource) {
    assertSpoiledSyncCommitsNothing(
        method, compactSource, true, "the source has 8 rows with checksum");
  }

  @ParameterizedTest
  @CsvSource({"REGISTER, false", "REGISTER, true", "MIRROR, false", "CDC, false"})
  void aNewFileThatLacksARowIsStoppedWithoutVerify(Method method, boolean compactSource) {
    assertSpoiledSyncCommitsNothing(method, compactSource, false, "rows, and the file has");
  }

  @ParameterizedTest
  @EnumSource
  void afterVerifyFindsAnUnchangedTableWrongTheNextSyncBuildsItAgain(Method method) {
    source.sync(method, "--verify");
    spoil(Contents.mayHold(source.cow(), 2).get(0).file().location(), true);

    ConversionResult result = source.trySync(method, "--verify");

    assertThat(result.errorCode()).isEqualTo("VERIFY_FAILED");
    assertThat(result.message()).contains("the source has 9 rows", "t_cow has 9 rows");
    assertThat(source.sync(method).status()).isEqualTo(SYNCED);
    assertThat(source.sync(method, "--verify").status()).isEqualTo(UP_TO_DATE);
  }

  @Test
  void afterVerifyFindsADamagedCopyTheNextSyncMakesItAgain() {
    Source parquet =
        lake.create("p", "write.parquet.compression-codec", "uncompressed")
            .append(0, 5)
            .deleteByPosition(1);
    parquet.sync(Method.MIRROR);
    String copy = Contents.locations(parquet.cow()).get(0);
    spoil(copy, true);

    ConversionResult result = parquet.trySync(Method.MIRROR, "--verify");

    assertThat(result.errorCode()).isEqualTo("VERIFY_FAILED");
    assertThat(result.message()).contains(copy, "checksum");
    assertThat(parquet.sync(Method.MIRROR).status()).isEqualTo(SYNCED);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 5, 2, but 4 written",
    "1, 4, 1, but 4 were read and 1 removed",
    "1, 5, 0, but 5 were read and 0 removed"
  })
  void rowsWrittenAndRemovedMustAddUpToThoseRead(
      long deleted, long read, long removed, String fault) {
    source.sync(Method.REGISTER);
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL);
        FileWorkers workers = new FileWorkers(SharedSpark.get())) {
      LoadedTable cow = catalogs.get(lake.catalogName).load(lake.name("t_cow"));
      Map<Long, ListedFile> byRows =
          cow.view().dataFiles(cow.head()).stream().collect(toMap(ListedFile::rows, file -> file));

      RowSelection selection =
          RowSelection.ofSource(byRows.get(5L), RoaringBitmap.bitmapOfRange(0, deleted));
      GroupOutput output =
          new GroupOutput(
              FileGroup.rewriting(List.of(selection), List.of()),
              List.of(byRows.get(4L)),
              List.of(new Tally(read, removed)));

      assertThatThrownBy(() -> RowCountCheck.require(workers, cow.view(), List.of(output)))
          .hasMessageContainingAll(selection.file().location(), fault);
    }
  }

  private void assertSpoiledSyncCommitsNothing(
      Method method, boolean compactSource, boolean verify, String fault) {
    source.sync(method);
    source.deleteByPosition(2);
    String cow = Contents.metadataFile(source.cow());
    Map<String, SnapshotRef> refs = source.table().refs();
    Table owner = compactSource ? source.table() : source.cow();

    ConversionResult result =
        source.syncAround(
            method,
            SyncStep.REWRITTEN,
            () -> spoil("file:" + Contents.unlisted(owner).get(0), verify),
            "--verify=" + verify,
            "--compact_source=" + compactSource);

    assertThat(result.errorCode()).isEqualTo("VERIFY_FAILED");
    assertThat(result.message()).contains(fault);
    assertThat(Contents.metadataFile(source.cow())).isEqualTo(cow);
    // The pin may have moved on.
    assertThat(source.table().refs())
        .containsOnlyKeys(refs.keySet())
        .containsEntry("main", refs.get("main"));
    assertThat(Contents.unlisted(owner)).isEmpty();
    source.expire();
    Contents.assertWhole(source.cow());
    assertThat(source.sync(method).status()).isEqualTo(SYNCED);
  }

  /** Changes one value in place, which keeps the file's size and footer, or leaves one row. */
  private void spoil(String location, boolean subtly) {
    Path file = Path.of(location.substring("file:".length()));
    try {
      if (subtly) {
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        assertThat(bytes).contains("v3");
        Files.writeString(file, bytes.replace("v3", "v2"), StandardCharsets.ISO_8859_1);
      } else {
        TableWriter writer = new TableWriter(source.table());
        String other = writer.write(List.of(writer.row(0L, "v0"))).get(0).location();
        Files.move(
            Path.of(other.substring("file:".length())), file, StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
