package dev.tarn.iceberg.convert.writers;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.Versions;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Iceberg's Java library would not have written, or could not write to. */
class OtherWritersTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({
    "write.parquet.compression-codec, NONE, uncompressed",
    "write.parquet.compression-codec, brotli, zstd",
    "write.parquet.compression-level, 6,",
    "write.target-file-size-bytes, 512MB,"
  })
  void theCowTableGetsSettingsThatWorkAndTheResultSaysSo(String key, String value, String instead) {
    Source source =
        lake.create("t", "write.parquet.compression-codec", "gzip").append(0, 3).deleteByKey(0);
    source.table().updateProperties().set(key, value).commit();

    assertThat(source.sync(MIRROR).message())
        .isEqualTo(
            "Tarn cannot write with %s=%s, and uses %s.",
            key, value, instead == null ? "the default" : instead);
    assertThat(source.cow().properties().get(key)).isEqualTo(instead);
    assertThat(source.sync(MIRROR).status()).isEqualTo(UP_TO_DATE);
    lake.sql("INSERT INTO $.t_cow VALUES (9, 'so Spark can write with them too')");
  }

  @ParameterizedTest
  @CsvSource({
    "write.object-storage.path, true",
    "write.folder-storage.path, true",
    "write.location-provider.impl, false"
  })
  void aSourceIsCompactedWhereItsOwnWriterWouldPutFiles(String key, boolean isPath) {
    Source source =
        lake.create("t", "write.object-storage.enabled", "true").append(0, 3).deleteByKey(0);
    String folder = source.table().location() + (isPath ? "/elsewhere" : "/data");
    source.table().updateProperties().set(key, isPath ? folder : "com.example.Missing").commit();

    assertThat(source.sync(REGISTER, "--compact_source").sourceCompacted()).isTrue();

    assertThat(Contents.locations(source.table())).singleElement().asString().startsWith(folder);
  }

  @Test
  void anErasureLeavesTheFoldersOfOtherTablesUnderASharedRoot(@TempDir Path root)
      throws IOException {
    Source source =
        new Lake(TestCatalog.SMALL_JDBC)
            .create("t", "write.object-storage.enabled", "true", "write.data.path", "file:" + root);
    source.table().updateSpec().addField("name").commit();
    source.lake().sql("INSERT INTO $.t VALUES (0, 'alice'), (1, 'bob')");
    source.lake().sql("DELETE FROM $.t WHERE id = 0");
    Files.createDirectories(root.resolve("0101/db/other/name=carol"));

    new Erasure(source).run();

    try (Stream<Path> left = Files.walk(root)) {
      assertThat(left.map(path -> path.getFileName().toString()))
          .contains("name=bob", "name=carol")
          .doesNotContain("name=alice");
    }
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aDefaultInFormatTwoIsWrittenIntoTheFilesThatLackIt(Method method) throws IOException {
    Source source = lake.create("t").append(0, 2).append(2, 4).deleteByKey(0);
    source
        .table()
        .manageSnapshots()
        .createTag("old", source.table().currentSnapshot().snapshotId())
        .commit();
    source.sync(method, "--tags", "*");
    lake.sql("ALTER TABLE $.t ADD COLUMN n INT");
    lake.sql("INSERT INTO $.t VALUES (4, 'v4', null)");
    source
        .table()
        .manageSnapshots()
        .createTag("new", source.table().currentSnapshot().snapshotId())
        .commit();
    lake.sql("ALTER TABLE $.t ADD COLUMN later INT");
    editMetadata(
        source.table(),
        json -> json.replace("\"name\":\"n\",", "\"name\":\"n\",\"initial-default\":7,"));

    ConversionResult result = source.trySync(method, "--verify");

    assertThat(result.status()).as("%s", result).isEqualTo(SYNCED);
    assertThat(TableUtil.formatVersion(source.cow())).isEqualTo(2);
    assertThat(source.cow().schema().findField("n").initialDefault()).isNull();
    assertThat(numbersOf("t_cow"))
        .isEqualTo(numbersOf("t_cow VERSION AS OF 'new'"))
        .isEqualTo(numbersOf("t"))
        .containsExactly("[1,7]", "[2,7]", "[3,7]", "[4,null]");
    if (method == REGISTER) {
      assertThat(Contents.locations(source.cow()))
          .containsAnyElementsOf(Contents.locations(source.table()));
    }
    lake.sql("INSERT INTO $.t VALUES (5, 'v5', 1, 1)");
    assertThat(source.trySync(method).filesRewritten()).isLessThanOrEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void soIsADefaultThatAnOrcFileLacks(Method method) {
    assumeTrue(Versions.icebergIsAtLeast("1.11"), "It is refused");
    Source source =
        lake.create("t", "format-version", "3", "write.format.default", "orc")
            .append(0, 2)
            .append(2, 4);
    source.deleteByKey(0).sync(method);
    source
        .table()
        .updateSchema()
        .addColumn("n", Types.IntegerType.get(), null, Literal.of(7))
        .commit();

    ConversionResult result = source.trySync(method, "--verify");

    assertThat(result.status()).as("%s", result).isEqualTo(SYNCED);
    assertThat(numbersOf("t_cow")).containsExactly("[1,7]", "[2,7]", "[3,7]");
  }

  @Test
  void aDefaultThatReadersSupplyRewritesNothing() {
    Source source = lake.create("t", "format-version", "3").append(0, 2);
    source.sync(MIRROR);
    source
        .table()
        .updateSchema()
        .addColumn("n", Types.IntegerType.get(), null, Literal.of(7))
        .commit();

    assertThat(source.sync(MIRROR).filesRewritten()).isZero();
  }

  @Test
  void aTypeOfFormatThreeGivesTheCowTableThatFormat() throws IOException {
    Source source = lake.create("t").append(0, 2).deleteByKey(0);
    source.sync(MIRROR);
    lake.sql("ALTER TABLE $.t ADD COLUMN at TIMESTAMP");
    editMetadata(source.table(), json -> json.replace("\"timestamptz\"", "\"timestamptz_ns\""));

    assertThat(source.trySync(MIRROR, "--deletes", "POSITIONS").errorCode())
        .isEqualTo("BAD_OPTIONS");
    assertThat(source.sync(MIRROR).message())
        .contains("from Iceberg format 2 to 3, because a type of its columns needs that");
  }

  @ParameterizedTest
  @EnumSource(names = {"JDBC", "HADOOP"})
  void aSourceThatIsAheadOfTheClockIsPinnedAndFreed(TestCatalog catalog) throws IOException {
    Source source = new Lake(catalog).create("t").append(0, 3).deleteByKey(0);
    Source.shiftTimes(source.table(), Duration.ofHours(1));

    source.sync(REGISTER);
    assertThat(source.pins()).hasSize(1);
    assertThat(source.sync(REGISTER).status()).isEqualTo(UP_TO_DATE);

    assertThat(source.lake().drop("t_cow").failure()).isNull();
    assertThat(source.pins()).isEmpty();
  }

  @Test
  void whatMustWaitForTheClockSaysSo() throws IOException {
    Source source = new Lake(TestCatalog.REST).create("t").append(0, 3).deleteByKey(0);
    Source.shiftTimes(source.table(), Duration.ofHours(1));

    assertRefused(source.trySync(REGISTER), "UNSUPPORTED_TABLE", "its last commit is dated");
    assertRefused(
        source.trySync(REGISTER, "--compact_source"),
        "UNSUPPORTED_TABLE",
        "its last commit is dated");
    source.sync(MIRROR);

    Source.shiftTimes(source.cow(), Duration.ofHours(1));
    assertRefused(source.trySync(MIRROR), "UNSUPPORTED_TABLE", "t_cow is ahead of the clock");
  }

  @ParameterizedTest
  @CsvSource({
    "write.metadata.compression-codec, zstd",
    "write.metadata.previous-versions-max, all"
  })
  void aSettingThatStopsEveryCommitStopsOnlyRegister(String key, String value) throws IOException {
    Source source = lake.create("t").append(0, 3).deleteByKey(0);
    setProperty(source.table(), key, value);

    assertRefused(source.trySync(REGISTER), "UNSUPPORTED_TABLE", key + "=" + value);
    source.sync(MIRROR);
  }

  @Test
  void aBrokenNameMappingIsNamed() throws IOException {
    Source source = lake.create("t").append(0, 3).deleteByKey(0);
    setProperty(source.table(), "schema.name-mapping.default", "[{");

    assertRefused(
        source.trySync(MIRROR),
        "UNSUPPORTED_TABLE",
        "schema.name-mapping.default is not a name mapping");
  }

  /** Other catalogs first try again for a minute and a half. */
  @ParameterizedTest
  @CsvSource({
    "'\"varchar(9)\"', UNSUPPORTED_TABLE, varchar(9)",
    "<, FILES_UNREADABLE, is not JSON"
  })
  void metadataThatIcebergRefusesIsNamed(String type, String code, String cause)
      throws IOException {
    Source source = new Lake(TestCatalog.HADOOP).create("t").append(0, 3);
    Table table = source.table();
    editMetadata(table, json -> json.replace("\"string\"", type));

    ConversionResult result = source.trySync(MIRROR);
    // A table that cannot be loaded would stop other tests' erasures in this catalog.
    FileUtils.deleteDirectory(new File(URI.create(table.location())));

    assertRefused(result, code, cause);
  }

  /** Iceberg's own manifests are then not valid Avro. */
  @Test
  void aTableThatIsPartitionedByFixedValuesIsConvertedAndErased() {
    Lake small = new Lake(TestCatalog.SMALL_JDBC);
    Source source = small.create("t", "format-version", "3");
    Types.FixedType two = Types.FixedType.ofLength(2);
    source.table().updateSchema().addColumn("a", two).addColumn("b", two).commit();
    source.table().updateSpec().addField("a").addField("b").commit();
    small.sql("INSERT INTO $.t SELECT id, 'v' || id, X'FF01', X'0002' FROM range(0, 3, 1, 1)");
    small.sql("DELETE FROM $.t WHERE id = 0");

    source.syncPlainly();
    small.sql("DELETE FROM $.t WHERE id = 1");

    new Erasure(source).run();

    source.assertCowMatchesInSpark("id, name, hex(a), hex(b), _row_id");
    assertThat(Contents.namesOnDisk(source.table())).containsExactly("v2");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void statisticsAsBigQueryStoresThemStopNoSync(Method method) throws IOException {
    RandomTable table = new RandomTable(new Random(1), null, true);
    lake.catalog.registerTable(lake.identifier("t"), table.writeMetadata(true));

    ConversionResult result =
        method == Method.CDC
            ? new Source(lake, "t").trySync(method, "--verify", "--primary_key", "c0")
            : new Source(lake, "t").trySync(method, "--verify");

    assertThat(result.status()).as("%s", result).isEqualTo(SYNCED);
    assertThat(result.rowCount()).isPositive().isEqualTo(table.rows().size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void aColumnThatIsNamedLikeTheRowsPositionIsCopiedByRow(String format) {
    Source source = lake.create("t", "write.format.default", format).append(0, 3).deleteByKey(0);
    source.table().updateSchema().renameColumn("name", "_pos").commit();

    ConversionResult result = source.trySync(Method.CDC, "--verify", "--primary_key", "id");

    assertThat(result.status()).as("%s", result).isEqualTo(SYNCED);
    source.cow().updateSchema().renameColumn("_pos", "name").commit();
    assertThat(lake.sql("SELECT name FROM $.t_cow"))
        .extracting(row -> row.getString(0))
        .containsExactlyInAnyOrder("v1", "v2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"write.object-storage.path", "write.location-provider.impl"})
  void whereTheSourcesWriterPutsFilesMeansNothingToAMirror(String key) {
    Source source =
        lake.create("t", "write.object-storage.enabled", "true").append(0, 3).deleteByKey(0);
    source.table().updateProperties().set(key, "com.example.Missing").commit();

    source.sync(MIRROR);

    assertThat(Contents.locations(source.cow()))
        .singleElement()
        .asString()
        .startsWith(source.cow().location());
  }

  /** Iceberg would give each entry a value of its own, and no delete would find its files. */
  @Test
  void aPartitionValueOfAnotherTypeIsRefused() throws IOException {
    RandomPartition asBytes =
        new RandomPartition(
            "string",
            "identity",
            "binary %s",
            List.of("\"bytes\""),
            List.of(new RandomPartition.Sample("a", "a", "a")));
    lake.catalog.registerTable(
        lake.identifier("t"), new RandomTable(new Random(1), asBytes, false).writeMetadata(true));

    assertRefused(
        new Source(lake, "t").trySync(MIRROR), "FILES_UNREADABLE", "cannot read the manifest");
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aDamagedManifestOrListIsNamed(boolean isList, boolean isAvro) throws IOException {
    Source source = lake.create("t").append(0, 3);
    Table table = source.table();
    String location =
        isList
            ? table.currentSnapshot().manifestListLocation()
            : table.currentSnapshot().allManifests(table.io()).get(0).path();
    Path file = Path.of(URI.create(location));
    if (isAvro) {
      AvroFile.write(
          file,
          AvroFile.record("other", List.of(AvroFile.field("n", 9, "\"int\""))),
          List.of(Map.of("n", 1)));
    } else {
      Files.writeString(file, "<html>Not found</html>");
    }

    assertRefused(source.trySync(MIRROR), "FILES_UNREADABLE", location);
    assertRefused(source.trySync(REGISTER), "FILES_UNREADABLE", location);
  }

  private static void assertRefused(ConversionResult result, String code, String cause) {
    assertThat(result.errorCode()).as("%s", result).isEqualTo(code);
    assertThat(result.message()).contains(cause);
  }

  private List<String> numbersOf(String table) {
    return lake.sql("SELECT id, n FROM $." + table).stream()
        .map(Object::toString)
        .sorted()
        .toList();
  }

  private static void setProperty(Table table, String key, String value) throws IOException {
    editMetadata(
        table,
        json ->
            json.replace(
                "\"properties\":{", "\"properties\":{\"%s\":\"%s\",".formatted(key, value)));
  }

  private static void editMetadata(Table table, UnaryOperator<String> edit) throws IOException {
    Path file = Path.of(URI.create(Contents.metadataFile(table)));
    Files.writeString(file, edit.apply(Files.readString(file)));
  }
}
