package dev.tarn.iceberg.rewrite;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.FAILED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Maps;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.parquet.CopyCheck;
import dev.tarn.parquet.FileAudit;
import dev.tarn.testing.SharedSpark;
import dev.tarn.testing.Versions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** A file that is copied by page is as good as one that Spark writes from the same rows. */
class ParquetCopyTest {
  private static final String ROWS =
      """
      SELECT id, CAST(id % 2 AS INT) AS part, IF(id % 7 = 0, NULL, id % 3 = 0) AS flag, CAST(id AS FLOAT) AS real,
        CASE id % 11 WHEN 0 THEN NULL WHEN 1 THEN double('NaN') WHEN 2 THEN -0.0D ELSE id / 3 END AS ratio,
        IF(id % 5 = 0, NULL, sha1(string(id))) AS text, binary(string(id % 4)) AS bytes, CAST(id / 7 AS DECIMAL(30, 5)) AS money,
        timestamp_micros(id) AS at, date_add(DATE '2020-01-01', int(id)) AS day, CAST(NULL AS DOUBLE) AS nothing,
        CASE id % 4 WHEN 0 THEN NULL WHEN 1 THEN array() ELSE array(array(id, NULL), NULL, sequence(0, id % 5)) END AS lists,
        IF(id % 6 = 0, NULL, map(string(id), named_struct('a', id / 2, 'b', array('x', NULL)), 'none', NULL)) AS entries,
        IF(id % 9 = 0, NULL, named_struct('inner', IF(id % 2 = 0, NULL, id / 4), 'name', string(id), 'always', named_struct('n', id))) AS nested
      FROM range(0, 3000, 1, 1)""";
  private static final String COLUMNS =
      "id, part, flag, real, string(ratio), text, hex(bytes), money, at, day, nothing, to_json(lists), to_json(entries), to_json(nested)";

  /** The first row, the last, a run longer than a row group, and scattered ones. */
  private static final String DELETED = "id IN (0, 2999) OR id BETWEEN 900 AND 1700 OR id % 13 = 4";

  /** A copy by row has pages of the table's size, and one by page has the original's. */
  private static final int PAGE_ROWS = 5;

  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({"2, zstd, v1", "3, gzip, v2"})
  void everyTypeKeepsItsValuesAndGetsTheMetricsThatSparkGives(
      int format, String codec, String pages) {
    Source source = create("t", format, codec, pages, ROWS);
    Source expected =
        create(
            "expected",
            format,
            codec,
            pages,
            "SELECT * FROM (" + ROWS + ") WHERE NOT (" + DELETED + ")");
    assertThat(Contents.files(source.table()).get(0).file().splitOffsets()).hasSizeGreaterThan(4);
    lake.sql("DELETE FROM $.t WHERE " + DELETED);

    assertThat(sync(source, "--verify").status()).isEqualTo(SYNCED);

    assertThat(copiedByPage(source)).containsOnly(true);

    source.assertCowMatchesInSpark(
        COLUMNS + (format == 3 ? ", _row_id, _last_updated_sequence_number" : ""));
    assertThat(metrics(source.cow())).isEqualTo(metrics(expected.table()));
  }

  @ParameterizedTest
  @CsvSource({"parquet, false", "parquet, true", "avro, true", "orc, true"})
  void theSlicesOfALargeFileHoldEachLiveRowOnce(String format, boolean rowByRow) {
    assumeTrue(
        format.equals("parquet") || Versions.icebergIsAtLeast("1.11"), "Its lineage is refused");
    Source source =
        lake.create(
            "t",
            "write.format.default",
            format,
            "format-version",
            "3",
            "write.parquet.compression-codec",
            "uncompressed",
            "write.parquet.row-group-size-bytes",
            "4000000",
            "write.avro.compression-codec",
            "uncompressed",
            "write.orc.compression-codec",
            "none",
            "write.orc.stripe-size-bytes",
            "4000000");
    lake.sql(
        "INSERT INTO $.t SELECT id, repeat(sha2(string(id), 256), 16) FROM range(0, 36000, 1, 1)");
    lake.sql("DELETE FROM $.t WHERE id % 10000 = 7");
    if (rowByRow) {
      lake.sql("ALTER TABLE $.t ADD COLUMN extra INT");
    }

    assertThat(sync(source.deleteByKey(25000), "--verify"))
        .extracting("status", "filesRewritten", "rowCount")
        .containsExactly(SYNCED, 1L, 35995L);
    assertThat(Contents.files(source.cow())).hasSize(2);
    if (format.equals("parquet")) {
      assertThat(copiedByPage(source)).containsOnly(!rowByRow);
    }
    List<String> holders =
        Versions.sparkReadsLineageOf(format)
            ? List.of("$.t_cow")
            : Contents.files(source.cow()).stream()
                .map(task -> "orc.`" + task.file().location() + "`")
                .toList();
    for (String rows : holders) {
      assertThat(lake.sql("SELECT id FROM " + rows + " WHERE NOT _row_id <=> id")).isEmpty();
    }
  }

  @Test
  void rowIdsOutliveACopyOfACopyBesideAVariant() {
    assumeTrue(Versions.sparkHasVariants(), "Spark cannot write a variant");
    Source source =
        create(
            "t",
            3,
            "zstd",
            "v1",
            "SELECT id, parse_json(to_json(struct(id))) AS doc FROM range(0, 9, 1, 1)");
    lake.sql("ALTER TABLE $.t SET TBLPROPERTIES (" + Versions.variantReader() + ")");
    for (int id : List.of(2, 5)) {
      lake.sql("DELETE FROM $.t WHERE id = " + id);
      String columns = "id, to_json(doc), _row_id, _last_updated_sequence_number";
      List<Row> before = lake.sql("SELECT " + columns + " FROM $.t");

      assertThat(sync(source, "--compact_source").sourceCompacted()).isTrue();

      assertThat(copiedByPage(source)).containsOnly(true);

      assertThat(lake.sql("SELECT " + columns + " FROM $.t_cow"))
          .containsExactlyInAnyOrderElementsOf(before);
    }
  }

  @Test
  void aFileThatLacksAColumnIsCopiedRowByRowWithEveryType() {
    Source source = create("t", 3, "zstd", "v1", ROWS);
    lake.sql("DELETE FROM $.t WHERE " + DELETED);
    lake.sql("ALTER TABLE $.t ADD COLUMN extra INT");

    assertThat(sync(source, "--verify").status()).isEqualTo(SYNCED);
    assertThat(copiedByPage(source)).containsOnly(false);
    source.assertCowMatchesInSpark(COLUMNS + ", _row_id, _last_updated_sequence_number");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "avro"})
  void aCopyHasTheTablesPresentFileFormat(String format) {
    Source source = create("t", 2, "zstd", "v1", ROWS);
    lake.sql("DELETE FROM $.t WHERE " + DELETED);
    source.table().updateProperties().set("write.format.default", format).commit();

    assertThat(sync(source, "--verify").status()).isEqualTo(SYNCED);
    assertThat(Contents.locations(source.cow())).singleElement().asString().endsWith(format);
  }

  @Test
  void columnsAreFollowedByTheirIdsAndDroppedOnesAreLeftOut() {
    Source source = create("t", 2, "zstd", "v1", ROWS);
    lake.sql("DELETE FROM $.t WHERE " + DELETED);
    for (String change :
        List.of(
            "DROP COLUMN text",
            "DROP COLUMN nested.name",
            "RENAME COLUMN bytes TO text",
            "ALTER COLUMN ratio FIRST")) {
      lake.sql("ALTER TABLE $.t " + change);
    }

    assertThat(sync(source, "--verify").status()).isEqualTo(SYNCED);
    assertThat(copiedByPage(source)).containsOnly(true);

    lake.sql("ALTER TABLE $.t ALTER COLUMN part TYPE BIGINT");
    lake.sql("DELETE FROM $.t WHERE id = 1");
    assertThat(sync(source, "--verify").status()).isEqualTo(SYNCED);
    assertThat(copiedByPage(source)).containsOnly(false);
  }

  @ParameterizedTest
  @CsvSource({"snappy, v1", "zstd, v2"})
  void noByteOfARemovedValueIsLeftOfAFileOfSparks(String codec, String pages) throws IOException {
    Table table = create("t", 2, codec, pages, ROWS).table();
    RoaringBitmap removed = new RoaringBitmap();
    lake.sql("SELECT int(_pos) FROM $.t WHERE " + DELETED)
        .forEach(row -> removed.add(row.getInt(0)));

    CopyCheck.Copies copies =
        new CopyCheck(table.schema(), table.properties())
            .run(bytesOf(Contents.locations(table).get(0)), removed, 2);

    assertThat(copies.erasedValues()).isGreaterThan(100);
  }

  @Test
  void aFileWithoutFieldIdsIsReadByTheNameMapping(@TempDir Path folder) {
    String rows =
        "SELECT id, sha1(string(id)) AS text, array(id, NULL) AS list, map('k', id) AS entries FROM range(0, 99, 1, 1)";
    SharedSpark.get().sql(rows).write().parquet(folder.resolve("plain").toString());
    Source source =
        create("t", 2, "zstd", "v1", "SELECT list, entries, text, id FROM (" + rows + ") LIMIT 0");
    lake.sql(
        "CALL %s.system.add_files('$.t', '`parquet`.`%s`')"
            .formatted(lake.catalogName, folder.resolve("plain")));
    lake.sql("ALTER TABLE $.t RENAME COLUMN text TO renamed");
    lake.sql("DELETE FROM $.t WHERE id % 10 = 3");

    assertThat(sync(source, "--verify").status()).isEqualTo(SYNCED);

    assertThat(copiedByPage(source)).containsOnly(true);
    assertThat(lake.sql("SELECT id FROM $.t_cow WHERE renamed = sha1(string(id))")).hasSize(89);
    source.assertCowMatchesInSpark("id, renamed, to_json(list), to_json(entries)");
  }

  @Test
  void aShreddedVariantIsCopiedRowByRow() {
    assumeTrue(
        Versions.sparkHasVariants() && Versions.icebergIsAtLeast("1.11"),
        "Spark cannot shred a variant");
    Source source = create("t", 3, "zstd", "v1", "SELECT 1L AS id, parse_json('1') AS doc LIMIT 0");
    lake.sql("ALTER TABLE $.t SET TBLPROPERTIES ('write.parquet.shred-variants' = 'true')");
    lake.sql("INSERT INTO $.t SELECT id, parse_json(to_json(struct(id))) FROM range(0, 9, 1, 1)");
    source.deleteByPosition(2);

    assertThat(sync(source, "--verify").status()).isEqualTo(SYNCED);
    assertThat(copiedByPage(source)).containsOnly(false);
    source.assertCowMatchesInSpark("id, to_json(doc)");
  }

  @Test
  void whatAFailedCopyLeavesIsSweptByTheNextSync() throws IOException {
    Source source = lake.create("t");
    for (long first = 0; first < 120; first += 10) {
      source.append(first, first + 10);
    }
    source.sync(REGISTER);
    LongStream.range(0, 12).forEach(file -> source.deleteByPosition(10 * file));
    Path last = Path.of(Contents.locations(source.table()).get(11).replaceFirst("^file:", ""));
    byte[] content = Files.readAllBytes(last);

    Files.writeString(last, "damaged");
    assertThat(source.trySync(REGISTER).status()).isEqualTo(FAILED);
    Files.write(last, content);
    source.sync(REGISTER);

    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void sparkReadsTheBooleansOfACopyWhateverPagesTheTableAsksFor() {
    Source source =
        create("flags", 2, "zstd", "v1", "SELECT id, id % 3 = 0 AS flag FROM range(0, 30, 1, 1)");
    lake.sql("DELETE FROM $.flags WHERE id = 3");
    source.table().updateProperties().set("write.parquet.page-version", "v2").commit();

    source.sync(REGISTER);

    assertThat(lake.sql("SELECT id FROM $.flags_cow WHERE flag")).hasSize(9);
  }

  private Source create(String name, int format, String codec, String pages, String rows) {
    lake.sql(
        """
        CREATE TABLE $.%s USING iceberg TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = 'merge-on-read',
          'write.parquet.compression-codec' = '%s', 'write.parquet.page-version' = '%s',
          'write.parquet.row-group-size-bytes' = '40000', 'write.parquet.page-row-limit' = '100') AS %s"""
            .formatted(name, format, codec, pages, rows));
    return new Source(lake, name);
  }

  private static ConversionResult sync(Source source, String flag) {
    source
        .table()
        .updateProperties()
        .set(PARQUET_PAGE_ROW_LIMIT, String.valueOf(PAGE_ROWS))
        .commit();
    ConversionResult result = source.trySync(REGISTER, flag);
    source.table().updateProperties().set(PARQUET_PAGE_ROW_LIMIT, "100").commit();
    return result;
  }

  /** For each file of the CoW table. */
  private static List<Boolean> copiedByPage(Source source) {
    List<Boolean> answers = new ArrayList<>();
    try {
      for (String location : Contents.locations(source.cow())) {
        answers.add(new FileAudit(bytesOf(location)).rowsOfLargestPage() > PAGE_ROWS);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return answers;
  }

  private static byte[] bytesOf(String location) throws IOException {
    return Files.readAllBytes(Path.of(location.replaceFirst("^file:", "")));
  }

  /** Those of the table's one file, without its lineage columns. */
  private static List<Map<Integer, ?>> metrics(Table table) {
    DataFile file =
        TableFiles.drain(table.newScan().includeColumnStats().planFiles()).get(0).file();
    return Stream.of(
            CopyCheck.comparable(file.valueCounts(), table.schema()),
            CopyCheck.comparable(file.nullValueCounts(), table.schema()),
            file.nanValueCounts(),
            file.lowerBounds(),
            file.upperBounds())
        .<Map<Integer, ?>>map(
            values ->
                Map.copyOf(Maps.filterKeys(values, id -> table.schema().findField(id) != null)))
        .toList();
  }
}
