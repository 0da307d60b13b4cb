package dev.tarn.iceberg.convert.mirror;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.SyncStatus.FAILED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.ForeignFile;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.iceberg.testing.StoredBytes;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.parquet.pages.Slice;
import dev.tarn.parquet.pages.StoredFile;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each value, doc and default of the column {@code email} starts with {@link #SECRET}. */
class ColumnsTest {
  private static final String SECRET = "secret-";
  private static final String NO_EMAIL = "--exclude_columns=email";

  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({"parquet, 2, POSITIONS", "parquet, 3, REWRITE"})
  void noByteReachesTheFolderThoughItIsTheKeyOfDeletes(
      String format, String version, Deletes deletes) {
    Source source =
        people(
            lake,
            "write.format.default",
            format,
            "format-version",
            version,
            "write.parquet.bloom-filter-enabled.column.email",
            "true",
            "write.orc.bloom.filter.columns",
            "email");
    source.table().updateProperties().set("write.metadata.metrics.column.email", "full").commit();
    source.table().replaceSortOrder().asc("id").asc("email").asc("name").commit();
    add(add(source, 0, 10), 10, 20).deleteByPosition(12);
    new TableWriter(source.table()).deleteByKey("email", List.of(SECRET + 1));

    ConversionResult first = source.trySync(MIRROR, NO_EMAIL, "--deletes=" + deletes, "--verify");

    assertThat(first)
        .extracting("status", "rowCount", "excludeColumns", "message")
        .containsExactly(SYNCED, 18L, List.of("email"), "It leaves out email.");
    assertShows(source, "id", "name");
    assertThat(source.cow().sortOrder().fields()).hasSize(1);
    source.cow().updateProperties().set("owner", "analysts").commit();

    new TableWriter(add(source, 20, 25).table()).deleteByKey("email", List.of(SECRET + 3));
    assertThat(sync(source).filesRewritten()).isEqualTo(deletes == Deletes.REWRITE ? 2 : 1);
    assertShows(source, "id", "name");
    if (version.equals("3") && format.equals("parquet")) {
      source.assertCowMatchesInSpark("id, name, _row_id, _last_updated_sequence_number");
    }
    assertThat(source.trySync(null).status()).isEqualTo(UP_TO_DATE);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "parquet, 2, REWRITE",
    "parquet, 2, VECTORS",
    "parquet, 3, VECTORS",
    "orc, 2, POSITIONS",
    "orc, 3, VECTORS",
    "avro, 2, REWRITE",
    "avro, 3, VECTORS"
  })
  void norInAnyOtherFormat(String format, String version, Deletes deletes) {
    noByteReachesTheFolderThoughItIsTheKeyOfDeletes(format, version, deletes);
  }

  @Test
  void leavingItOutLaterRewritesAndLettingItInFillsIt() {
    Source source = add(people(lake, "format-version", "3"), 0, 5).deleteByKey(1);
    source
        .table()
        .updateSchema()
        .updateColumnDefault("email", Literal.of(SECRET + "default"))
        .commit();
    source.sync(MIRROR, "--retain=3d");
    source
        .cow()
        .manageSnapshots()
        .createTag("audit", source.cow().currentSnapshot().snapshotId())
        .commit();

    ConversionResult planned = source.trySync(null, NO_EMAIL, "--dry_run");
    ConversionResult done = sync(source, NO_EMAIL);

    assertThat(done.message())
        .isEqualTo(planned.message())
        .contains("now leaves out email", "first one after 3d", "retain 0s", "[audit]");
    assertThat(done.filesRewritten()).isEqualTo(planned.filesRewritten()).isEqualTo(1);
    sync(source, "--retain=0s");
    assertThat(Contents.rowsAt(source.cow(), source.cow().refs().get("audit").snapshotId()))
        .contains("0|v0|" + SECRET + 0);
    source.cow().manageSnapshots().removeTag("audit").commit();
    sync(source, "--retain=0s");
    assertShows(source, "id", "name");

    assertThat(source.syncPlainly("--exclude_columns=default").message())
        .contains("no longer leaves out email");
    assertThat(source.cow().properties()).doesNotContainKey("tarn.exclude-columns");
    assertThat(source.syncPlainly().status()).isEqualTo(UP_TO_DATE);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"REST", "HADOOP", "HIVE"})
  void oldSchemasGoInEveryCatalog(TestCatalog catalog) {
    Source source = add(people(new Lake(catalog)), 0, 5);
    source.sync(MIRROR);
    add(source, 5, 6).sync(MIRROR);

    assertThat(sync(source, NO_EMAIL, "--retain_count=0").message())
        .contains("also removes the earlier snapshots");

    assertShows(source, "id", "name");
    sync(add(source, 6, 7));
    assertShows(source, "id", "name");
  }

  @Test
  void staysOutThroughARenameADropAndARecreation() {
    Source source = add(people(lake), 0, 3);
    sync(source, NO_EMAIL);

    source.table().updateSchema().renameColumn("email", "mail").commit();
    assertThat(sync(source, NO_EMAIL).status()).isEqualTo(UP_TO_DATE);
    source.table().updateSchema().setIdentifierFields("id").deleteColumn("mail").commit();
    source.table().expireSnapshots().cleanExpiredMetadata(true).commit();
    source.table().updateSchema().addColumn("MAIL", Types.StringType.get()).commit();
    assertThat(sync(add(source, 3, 5), NO_EMAIL).filesReused()).isEqualTo(1);
    assertShows(source, "id", "name");

    lake.catalog.dropTable(lake.identifier("t"), false);
    lake.sql(
        "CREATE TABLE $.t USING iceberg AS SELECT 'secret-9' AS contact, 9L AS id, 'v9' AS name");
    assertRefused(source, "BAD_OPTIONS", "re-created without the column 'email'");
    assertThat(lake.convert(MIRROR, NO_EMAIL).of("t").message()).contains("re-created without");
    source.table().updateSchema().renameColumn("contact", "mail").commit();
    sync(source);
    assertShows(source, "id", "name");
  }

  @Tag("slow")
  @Test
  void aColumnThatWasDroppedBeforeItWasNamedLeavesTheFiles() {
    Source source = add(people(lake), 0, 3);
    source.table().updateSchema().setIdentifierFields("id").deleteColumn("email").commit();
    source.sync(MIRROR);
    assertThat(StoredBytes.holding(SECRET, source.cow())).isNotEmpty();

    assertThat(sync(source, NO_EMAIL, "--retain=0s").filesRewritten()).isEqualTo(1);

    assertShows(source, "id", "name");
    assertThat(source.syncPlainly("--exclude_columns=default").status()).isEqualTo(SYNCED);
    assertThat(source.syncPlainly().status()).isEqualTo(UP_TO_DATE);
  }

  @Test
  void refusesWhatItCannotKeepOutAndPublishesNothing() {
    Source source = people(lake);
    assertRefused(source, "BAD_OPTIONS", "did you mean email?", "--exclude_columns=emial");
    assertRefused(source, "BAD_OPTIONS", "none of its columns", "--exclude_columns=id,name,email");
    source.trySync(Method.CDC, "--cow_table=by_key");
    assertThat(source.trySync(null, "--cow_table=by_key", NO_EMAIL).message())
        .contains("applies only to MIRROR");
    sync(source, "--columns=id,name");

    source.table().updateSpec().addField(Expressions.truncate("email", 8)).commit();
    assertRefused(add(source, 0, 1), "BAD_OPTIONS", "it is partitioned by email");
    source.table().updateSpec().removeField(Expressions.truncate("email", 8)).commit();
    assertRefused(source, "BAD_OPTIONS", "still partitioned by email");
    source.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    sync(add(source, 0, 1));
    assertShows(source, "id", "name");
  }

  @Tag("slow")
  @Test
  void aMirrorThatWasPartitionedByItKeepsNoValue() {
    Source source = people(lake);
    source.table().updateSpec().addField("email").commit();
    add(source, 0, 2).sync(MIRROR);
    source.table().updateSpec().removeField("email").commit();
    source.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();

    sync(add(source, 0, 2), NO_EMAIL, "--retain=0s");

    assertShows(source, "id", "name");
    source.assertCowMatchesInSpark("id, name");
  }

  @Test
  void damagedPropertiesPublishNothing() {
    Source source = add(people(lake), 0, 3);
    sync(source, NO_EMAIL);
    add(source, 3, 4);
    List<UnaryOperator<UpdateProperties>> damages =
        List.of(
            update -> update.set("tarn.exclude-columns", "[]"),
            update -> update.remove("tarn.exclude-columns"),
            update -> update.set("tarn.column-fields", "{\"columns\":[null]}"),
            update -> update.remove("tarn.column-fields"));

    for (UnaryOperator<UpdateProperties> damage : damages) {
      damage.apply(source.cow().updateProperties()).commit();
      assertRefused(source, "UNSUPPORTED_TABLE", "was changed or removed");
      assertRefused(
          source, "UNSUPPORTED_TABLE", "was changed or removed", "--exclude_columns=name");
    }

    sync(source, NO_EMAIL);
    assertShows(source, "id", "name");
  }

  @Test
  void verifyFindsAFileThatHoldsItAndTheNextSyncMendsThat() throws IOException {
    Source source = add(people(lake), 0, 3);
    sync(source, NO_EMAIL);
    try (OutputStream copy =
        source
            .cow()
            .io()
            .newOutputFile(ForeignFile.of(source.cow()).location())
            .createOrOverwrite()) {
      Files.copy(ForeignFile.of(source.table()).path(), copy);
    }

    assertRefused(source, "VERIFY_FAILED", "holds email, which is left out", "--verify");

    sync(source, "--retain=0s");
    assertShows(source, "id", "name");
  }

  @Tag("slow")
  @Test
  void thePagesOfOtherColumnsAreTheSameBytes() throws IOException {
    // No writer that encodes them again would choose this level.
    Source source = add(people(lake, "write.parquet.compression-level", "19"), 0, 3000);
    source.table().updateProperties().set("write.parquet.compression-level", "1").commit();

    sync(source, NO_EMAIL);

    String copy = Files.readString(ForeignFile.of(source.cow()).path(), ISO_8859_1);
    try (StoredFile original =
        new StoredFile(
            source.table().io().newInputFile(ForeignFile.of(source.table()).location()),
            Slice.WHOLE)) {
      for (var chunk : original.reader().getRowGroups().get(0).getColumns()) {
        String page = ISO_8859_1.decode(original.read(chunk).pages().get(0).body()).toString();
        assertThat(copy.contains(page)).isEqualTo(!chunk.getPath().toDotString().equals("email"));
      }
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void fieldsOfStructsListsAndMaps(String format) {
    lake.sql(
        "CREATE TABLE $.t (id bigint, home struct<zip: string, city: string>, phone struct<number: string>,"
            + " cards array<struct<pan: string, kind: string>>, notes map<string, struct<text: string, n: int>>)"
            + " USING iceberg TBLPROPERTIES ('write.format.default' = '"
            + format
            + "')");
    lake.sql(
        "INSERT INTO $.t SELECT /*+ COALESCE(1) */ id, if(id = 2, null, struct('secret-z', 'v' || id)), struct('secret-n'),"
            + " array(struct('secret-p', 'visa'), null), map('k', struct('secret-t', int(id))) FROM range(4)");
    Source source = new Source(lake, "t").deleteByKey(1);

    sync(source, "--exclude_columns=home.zip,phone.number,cards.pan,notes.value.text");

    assertThat(source.cow().schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("id", "home", "cards", "notes");
    source.assertCowMatchesInSpark("id, home IS NULL, home.city, cards.kind, notes['k'].n");
    assertKeptOut(source);
  }

  @Tag("slow")
  @Test
  void filesWithoutIdsLoseItAlsoWhereTheTableNeverHadIt() {
    Source source = lake.create("t");
    source
        .table()
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(Lake.COLUMNS)))
        .commit();
    ForeignFile file =
        ForeignFile.parquet(
                "required int64 id; optional binary email (UTF8); optional binary name (UTF8);",
                List.of(0L, SECRET, "v0"))
            .appendTo(source.table());
    source.sync(MIRROR);
    assertThat(StoredBytes.holding(SECRET, source.cow())).isNotEmpty();

    sync(source, "--columns=id,name", "--retain=0s");

    assertThat(StoredBytes.holding(SECRET, file.path().getParent().toString())).isNotEmpty();
    assertThat(StoredBytes.holding(SECRET, source.cow())).isEmpty();
    assertThat(Contents.rows(source.cow())).containsExactly("0|v0");
  }

  @Tag("slow")
  @Test
  void aRegisterTableBecomesAMirrorWithoutItAndMergesItsFiles() {
    Source source = add(add(people(lake), 0, 5), 5, 10).deleteByKey(1);
    source.sync();
    assertRefused(source, "BAD_OPTIONS", "applies only to MIRROR", NO_EMAIL);
    add(source, 10, 12);

    assertThat(sync(source, "--method=MIRROR", NO_EMAIL, "--merge_small_files").message())
        .contains("now leaves out email");
    sync(add(source, 12, 13).deleteByKey(6), "--retain=0s");

    assertShows(source, "id", "name");
    assertThat(Contents.files(source.cow())).hasSize(1);
    assertThat(source.pins()).isEmpty();
    Contents.assertWhole(source.table());
  }

  @Tag("slow")
  @Test
  void aFirstSyncThatDiedAfterCreatingTheTableLeavesItsChoice() {
    Lake rest = new Lake(TestCatalog.REST);
    Source source = add(people(rest), 0, 3);
    Gate dies =
        (request, server) ->
            request.body().contains("\"stage-create\":true") || request.isCommit()
                ? Gate.Reply.error(400, "BadRequestException", "Not now")
                : server.get();
    assertThat(rest.behind(dies, () -> source.trySync(MIRROR, NO_EMAIL)).status())
        .isEqualTo(FAILED);
    assertThat(source.cow().currentSnapshot()).isNull();
    source.table().updateSchema().renameColumn("email", "mail").commit();

    sync(source);

    assertShows(source, "id", "name");
  }

  @Tag("slow")
  @Test
  void aTableOfASchemaMayLackItUntilItAppears() {
    people(lake);
    Source other = lake.create("other").append(0, 3);
    assertThat(lake.convert(MIRROR, NO_EMAIL).failure()).isNull();

    other.table().updateSchema().addColumn("Email", Types.StringType.get()).commit();

    assertThat(sync(add(other, 3, 5)).filesReused()).isEqualTo(1);
    assertShows(other, "id", "name");
  }

  @Tag("slow")
  @Test
  void aSlowerSyncDoesNotUndoAChoice() {
    Source source = add(people(lake), 0, 3);
    source.sync(MIRROR);

    source.syncAround(null, SyncStep.COMPARED, () -> sync(source, NO_EMAIL), "--retain=0s");

    assertThat(sync(source, "--retain=0s").excludeColumns()).containsExactly("email");
    assertShows(source, "id", "name");
  }

  @Tag("slow")
  @Test
  void anErasureReachesTheMirrorAndSparesATagThatHoldsNoRemovedRow() {
    Source source = add(people(new Lake(TestCatalog.SMALL_JDBC)), 0, 3);
    sync(source, NO_EMAIL);
    source
        .cow()
        .manageSnapshots()
        .createTag("early", source.cow().currentSnapshot().snapshotId())
        .commit();
    sync(add(source, 700, 703));
    new TableWriter(source.table()).deleteByKey("email", List.of(SECRET + 700));
    assertThat(StoredBytes.holding("v700", source.cow())).isNotEmpty();

    new Erasure(source).run();

    assertThat(StoredBytes.holding("v700", source.table(), source.cow())).isEmpty();
    assertShows(source, "id", "name");
  }

  private static Source people(Lake in, String... properties) {
    Source source = in.create("t", properties);
    source
        .table()
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("email", Types.StringType.get(), SECRET + "doc")
        .setIdentifierFields("id", "email")
        .commit();
    return source;
  }

  private static Source add(Source source, long from, long to) {
    TableWriter writer = new TableWriter(source.table());
    writer.append(
        LongStream.range(from, to).mapToObj(id -> writer.row(id, "v" + id, SECRET + id)).toList());
    return source;
  }

  private static ConversionResult sync(Source source, String... flags) {
    ConversionResult result = source.trySync(null, flags);
    assertThat(result.status()).as("%s", result).isIn(SYNCED, UP_TO_DATE);
    assertThat(String.valueOf(result.message())).doesNotContain("not trimmed");
    return result;
  }

  private static void assertRefused(Source source, String code, String reason, String... flags) {
    Supplier<String> published =
        () ->
            source.lake().catalog.tableExists(source.lake().identifier("t_cow"))
                ? Contents.metadataFile(source.cow())
                : "";
    String before = published.get();
    ConversionResult result = source.trySync(null, flags);
    assertThat(result.errorCode()).as("%s", result).isEqualTo(code);
    assertThat(result.message()).contains(reason);
    assertThat(published.get()).isEqualTo(before);
  }

  private static void assertShows(Source source, String... columns) {
    assertThat(source.cow().schema().asStruct())
        .isEqualTo(source.table().schema().select(columns).asStruct());
    assertThat(Contents.rows(source.cow()))
        .containsExactlyInAnyOrderElementsOf(
            SpecReader.liveRows(source.table()).stream()
                .map(
                    row ->
                        Stream.of(columns)
                            .map(column -> Contents.show(row.values().getField(column)))
                            .collect(Collectors.joining("|")))
                .toList());
    Contents.assertOnlyChosenDeletes(source.cow());
    assertKeptOut(source);
  }

  /** The same search finds the secret in the source, and another column's values in the mirror. */
  private static void assertKeptOut(Source source) {
    assertThat(StoredBytes.holding(SECRET, source.cow())).isEmpty();
    assertThat(StoredBytes.holding(SECRET, source.table()))
        .anyMatch(file -> file.toString().contains("/data/"));
    assertThat(StoredBytes.matches(Pattern.compile("v\\d"), source.cow().location() + "/data"))
        .isNotEmpty();
  }
}
