package dev.tarn.iceberg.convert.tags;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Maps;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Crash;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The source's tags on the CoW table. */
class TagsTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({"MIRROR, 2, REWRITE", "REGISTER, 3, VECTORS", "CDC, 2, REWRITE"})
  void aTagHasItsSnapshotsRowsAndMovesAndGoesWithTheSources(
      Method method, String format, Deletes deletes) {
    Source source = lake.create("t", "format-version", format).append(0, 5);
    tag(source, "eod_1");
    tag(source.append(5, 10).deleteByKey(6), "eod_2");
    tag(source, "eod_2b");
    tag(source.upsert(7, "new"), "other");
    tag(source.deleteByKey(8), "eod_3");

    assertThat(
            source
                .sync(
                    method, "--tags=eod_*", "--deletes=" + deletes, "--retain_count=0", "--verify")
                .message())
        .contains("Tags set: eod_1, eod_2, eod_2b, eod_3.");
    assertTags(source, "eod_1", "eod_2", "eod_2b", "eod_3");
    assertThat(source.cow().snapshots()).hasSize(3);
    assertThat(source.syncPlainly())
        .extracting("status", "tags")
        .containsExactly(UP_TO_DATE, List.of("eod_*"));

    Table table = source.table();
    table
        .manageSnapshots()
        .replaceTag("eod_1", table.snapshot("other").snapshotId())
        .removeTag("eod_2")
        .removeTag("eod_2b")
        .removeTag("other")
        .commit();
    assertThat(source.syncPlainly().message()).contains("Tags removed: eod_2, eod_2b.");
    source.deleteByKey(1).compact();
    source.syncPlainly();
    assertTags(source, "eod_1", "eod_3");

    List<String> rows = rowsAt(source.table(), "eod_1");
    source.table().manageSnapshots().removeTag("eod_1").commit();
    source.expireInSpark();
    assertThat(rowsAt(source.cow(), "eod_1")).isEqualTo(rows);

    source.syncPlainly("--tags=default");
    assertTags(source);
    assertThat(source.cow().snapshots()).hasSize(1);
    assertThat(source.cow().properties().keySet()).noneMatch(key -> key.startsWith("tarn.tag"));
    assertThat(source.pins()).hasSize(method == REGISTER ? 1 : 0);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(
      value = TestCatalog.class,
      names = {"REST", "HIVE", "HADOOP"})
  void otherCatalogsTakeTagsWithTheFirstCommitAndLetThemGo(TestCatalog catalog) {
    Source source = new Lake(catalog).create("t").append(0, 5);
    tag(source, "old");
    source.table().updateSchema().renameColumn("name", "label").commit();
    tag(source.deleteByKey(1), "head");
    source.sync(MIRROR, "--tags=*", "--retain_count=0");
    assertTags(source, "old", "head");

    source.deleteByKey(2).syncPlainly();
    source.deleteByKey(3).syncPlainly();
    source.table().manageSnapshots().removeTag("head").commit();
    source.syncPlainly();
    assertTags(source, "old");
  }

  @Test
  void aTagSharesTheFilesThatItsNeighboursHave() {
    Source source = lake.create("t").append(0, 5).append(5, 10).append(10, 15).deleteByKey(1);
    long synced = Long.parseLong(source.sync(MIRROR).cowSnapshotId());
    tag(source, "synced");
    tag(source.deleteByKey(6), "a");
    tag(source.append(15, 20), "b");
    source.deleteByKey(11);

    ConversionResult result = source.syncPlainly("--tags=*");

    assertTags(source, "a", "b", "synced");
    assertThat(source.cow().snapshot("synced").snapshotId()).isEqualTo(synced);
    assertThat(result.filesRewritten()).as("three for main, and one for both tags").isEqualTo(4);
    long onDisk =
        Contents.onDisk(source.cow()).stream().mapToLong(file -> file.toFile().length()).sum();
    assertThat(result.retainedBytes()).isCloseTo(onDisk, withinPercentage(10));

    source.deleteByKey(2).deleteByKey(7).syncPlainly("--retain_count=0");
    assertTags(source, "a", "b", "synced");
  }

  @ParameterizedTest
  @EnumSource(
      value = Method.class,
      names = {"MIRROR", "CDC"})
  void aTagHasTheColumnsOfItsTimeAndLeavesTheTablesOwnAlone(Method method) {
    lake.sql(
        "CREATE TABLE $.t (id int, name string, old string, item struct<n: int, tags: array<string>>) USING iceberg PARTITIONED BY (truncate(10, id)) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    Source source = new Source(lake, "t");
    lake.sql(
        "INSERT INTO $.t VALUES (1, 'a', 'x', struct(1, array('p'))), (2, 'b', 'y', null), (3, 'c', 'z', null)");
    lake.sql("DELETE FROM $.t WHERE id = 2");
    tag(source, "then");
    source
        .table()
        .updateSchema()
        .deleteColumn("old")
        .renameColumn("name", "label")
        .updateColumn("id", Types.LongType.get())
        .addColumn("day", Types.IntegerType.get())
        .commit();
    source.table().updateSpec().addField("day").commit();
    source.table().replaceSortOrder().asc("day").commit();
    lake.sql("INSERT INTO $.t VALUES (4, 'd', null, 7)");

    source.sync(
        method, "--tags=then", "--verify", method == CDC ? "--primary_key=id" : "--retain=1h");

    assertThat(lake.sql("SELECT concat(id, name, old) FROM $.t_cow VERSION AS OF 'then'"))
        .extracting(row -> row.getString(0))
        .containsExactlyInAnyOrder("1ax", "3cz");
    assertThat(source.cow().spec().fields()).hasSize(2);
    assertThat(source.cow().sortOrder().isSorted()).isTrue();
    assertThat(source.syncPlainly().status()).isEqualTo(UP_TO_DATE);
  }

  @Test
  void aUsersOwnTagsAndTarnsPinsAreLeftAlone() {
    Source source = lake.create("t").append(0, 5);
    tag(source, "moved");
    long first = Long.parseLong(source.sync(REGISTER, "--tags=*").cowSnapshotId());
    long second = Long.parseLong(source.deleteByKey(1).sync().cowSnapshotId());
    source
        .cow()
        .manageSnapshots()
        .createTag("mine", first)
        .createTag("both", first)
        .replaceTag("moved", second)
        .commit();
    tag(source, "both");

    assertThat(source.sync())
        .satisfies(
            result -> {
              assertThat(result.status()).isEqualTo(UP_TO_DATE);
              assertThat(result.message()).contains("of its own by that name: both, moved.");
            });
    source.deleteByKey(2).sync("--tags=default");

    assertThat(Maps.transformValues(source.cow().refs(), SnapshotRef::snapshotId))
        .hasSize(4)
        .containsAllEntriesOf(Map.of("mine", first, "both", first, "moved", second));
  }

  @Test
  void onRestARunThatDiesOrStallsOverATagLosesNothing() {
    Source source = new Lake(TestCatalog.REST).create("t").append(0, 5).deleteByKey(1);
    tag(source, "a");
    tag(source.deleteByKey(2), "b");
    source.deleteByKey(3);
    AtomicInteger builds = new AtomicInteger();
    assertThatThrownBy(
            () ->
                source.syncInSteps(
                    REGISTER,
                    step -> {
                      if (step == SyncStep.SECURED && builds.incrementAndGet() == 3) {
                        throw new Crash();
                      }
                    },
                    "--tags=*"))
        .isInstanceOf(Crash.class);
    assertThat(source.cow().refs()).containsOnlyKeys("main", "b");

    builds.set(0);
    ConversionResult stalled =
        source.syncInSteps(
            REGISTER,
            step -> {
              if (step == SyncStep.SECURED && builds.incrementAndGet() == 2) {
                source.table().manageSnapshots().removeTag("b").commit();
                source.deleteByKey(4).sync("--retain_count=0");
              }
            });

    assertThat(stalled.errorCode()).isNull();
    source.append(5, 6).sync();
    assertTags(source, "a");
    assertThat(source.pins()).hasSize(2);
  }

  @Test
  void tagsFollowATableThatBecomesAMirrorOrLeavesAColumnOut() {
    Source source = lake.create("t").append(0, 5).append(5, 10);
    tag(source.deleteByKey(1), "old");
    tag(source.deleteByKey(6), "new");
    source.sync(REGISTER, "--tags=*", "--retain_count=0");

    source.sync(MIRROR);
    assertTags(source, "old", "new");
    assertThat(source.pins()).isEmpty();

    assertThat(source.trySync(null, "--exclude_columns=name"))
        .extracting("status", "lagSeconds")
        .containsExactly(SYNCED, null);
    assertThat(lake.sql("SELECT * FROM $.t_cow VERSION AS OF 'old'"))
        .hasSize(9)
        .allMatch(row -> row.size() == 1);
    assertThat(Contents.namesOnDisk(source.cow())).allMatch(Objects::isNull);
  }

  @Test
  void anErasureNamesTheSourcesTagAndFinishesOnceThatIsGone() {
    Source source = new Lake(TestCatalog.SMALL_JDBC).create("t").append(0, 5);
    tag(source, "eod");
    source.deleteByKey(1).sync(MIRROR, "--tags=eod");

    Erasure.Report blocked = new Erasure(source).attempt();
    assertThat(blocked.blockersOf("t")).containsExactly("TAG eod");
    assertThat(blocked.of("t_cow").blockers())
        .singleElement()
        .satisfies(
            blocker -> assertThat(blocker.reason()).contains("copy of the source's tag eod"));

    source.table().manageSnapshots().removeTag("eod").commit();
    new Erasure(source).run();
    assertThat(Contents.namesOnDisk(source.cow())).contains("v0").doesNotContain("v1");
  }

  @Test
  void aTagThatShowsALeftOutColumnIsMissingFromAKillUntilTheNextSync() {
    Source source = lake.create("t").append(0, 2);
    tag(source, "older");
    source.append(2, 4).sync(MIRROR, "--tags=*");

    source.crashAfter(MIRROR, SyncStep.PUBLISHED, "--exclude_columns=name");
    assertThat(source.cow().refs()).containsOnlyKeys("main");

    source.trySync(MIRROR);
    assertThat(lake.sql("SELECT * FROM $.t_cow VERSION AS OF 'older'"))
        .hasSize(2)
        .allMatch(row -> row.size() == 1);
  }

  @Test
  void aTagThatCannotBeCopiedGoesIfItShowsALeftOutColumnAndHoldsUpNoOther() {
    Source source = lake.create("t").append(0, 2);
    tag(source, "older");
    source.table().updateSpec().addField("name").commit();
    lake.sql("INSERT INTO $.t VALUES (5, 'x')");
    tag(source, "partitioned");
    source.table().updateSpec().removeField("name").commit();
    source.compact();
    source.sync(MIRROR, "--tags=*");

    ConversionResult result = source.trySync(null, "--exclude_columns=name");

    assertThat(result.errorCode()).isEqualTo("BAD_OPTIONS");
    assertThat(result.message()).contains("not those of its tag partitioned");
    assertThat(source.cow().refs()).containsOnlyKeys("main", "older");
    assertThat(lake.sql("SELECT * FROM $.t_cow VERSION AS OF 'older'"))
        .hasSize(2)
        .allMatch(row -> row.size() == 1);
  }

  @Test
  void aCdcTagMayHaveKeysThatWereRepeatedThen() {
    Source source = lake.create("t").append(0, 3).append(2, 4);
    tag(source, "repeated");
    source.upsert(2, "once").sync(CDC, "--tags=*");
    assertTags(source, "repeated");
  }

  @Test
  void aSnapshotThatOnlyATagKeptGoesInTheCommitThatRemovesTheTag() {
    Source source = lake.create("t").append(0, 3);
    tag(source, "eod");
    long tagged =
        Long.parseLong(source.sync(MIRROR, "--tags=*", "--retain_count=0").cowSnapshotId());
    source.deleteByKey(1).syncPlainly();
    source.append(3, 4).syncPlainly();
    source.table().manageSnapshots().removeTag("eod").commit();

    source.crashAfter(null, SyncStep.PUBLISHED);

    assertThat(source.cow().snapshot(tagged)).isNull();
    assertTags(source);
  }

  @Test
  void anErasureBuildsAgainATagThatOnlyItsCopySpoils() {
    Source source = new Lake(TestCatalog.SMALL_JDBC).create("t");
    source.table().updateSpec().addField("name").commit();
    source.lake().sql("INSERT INTO $.t VALUES (1, 'stays')");
    tag(source, "eod");
    source.lake().sql("INSERT INTO $.t VALUES (2, 'goes')");
    source.sync(MIRROR, "--tags=eod");
    source.lake().sql("DELETE FROM $.t WHERE id = 2");

    new Erasure(source).run();

    assertTags(source, "eod");
    assertThat(Contents.onDisk(source.cow())).noneMatch(file -> file.toString().contains("goes"));
  }

  private static void tag(Source source, String name) {
    Table table = source.table();
    table.manageSnapshots().createTag(name, table.currentSnapshot().snapshotId()).commit();
  }

  private static List<String> rowsAt(Table table, String tag) {
    return Contents.rowsAt(table, table.snapshot(tag).snapshotId());
  }

  private static void assertTags(Source source, String... names) {
    Table cow = source.cow();
    assertThat(cow.refs().keySet())
        .filteredOn(ref -> !ref.equals("main"))
        .containsExactlyInAnyOrder(names);
    for (String name : names) {
      assertThat(rowsAt(cow, name)).as(name).isEqualTo(rowsAt(source.table(), name));
    }
    Contents.assertWhole(cow);
    assertThat(Contents.unlisted(cow)).isEmpty();
  }
}
