package dev.tarn.iceberg.deletes.index;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.IndexFiles;
import dev.tarn.iceberg.testing.IndexFiles.Damage;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.iceberg.testing.Upkeep;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.QuickLocalFileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A few equality deletes are found without a read of every file. */
class KeyIndexTest {
  private static final String VECTORS = "--deletes=VECTORS";
  private final Lake lake = new Lake();

  @Test
  void byDefaultATableOfManyFilesGetsAnIndexAndASmallOneNone() {
    Source small = scattered(lake, "small", 10, 20).deleteByKey(50);
    small.syncPlainly();
    assertThat(new IndexFiles(small.cow()).all()).isEmpty();

    Source source = scattered(lake, "t", 70, 20).deleteByKey(700);
    source.trySync(REGISTER, VECTORS);
    for (long id = 701; id < 711; id++) {
      source.upsert(id, "new");
      assertThat(dataFilesOpened(source, () -> source.trySync(REGISTER))).isLessThan(3);
    }
    source.assertCowMatches();

    long retained = source.sync().retainedBytes();
    IndexFiles index = new IndexFiles(source.cow());
    long bytes = index.bytes();
    index.all().forEach(file -> index.damage(file, Damage.LOST, null));
    assertThat(retained - source.sync().retainedBytes()).isEqualTo(bytes).isPositive();
  }

  @Test
  void manySmallPartitionsShareAnIndexThatOutlivesAFailedSync() {
    Source source = lake.create("t");
    source.table().updateSpec().addField(Expressions.bucket("id", 70)).commit();
    source.append(0, 2000);
    TableWriter writer = new TableWriter(source.table());
    Consumer<Long> upsertFrom =
        first ->
            writer.upsert(
                "id",
                LongStream.range(first, first + 500)
                    .mapToObj(id -> writer.row(id, "new"))
                    .toList());
    upsertFrom.accept(500L);
    source.trySync(REGISTER, VECTORS, "--rewrite_above=1");
    List<Path> files = new IndexFiles(source.cow()).all();
    assertThat(files).hasSize(2);

    upsertFrom.accept(600L);
    Runnable fail =
        () -> {
          assertThat(new IndexFiles(source.cow()).all()).containsAll(files).hasSize(3);
          throw new IllegalStateException("A fault after the merge");
        };
    assertThat(source.syncAround(REGISTER, SyncStep.CHECKED, fail).message()).contains("A fault");
    assertThat(new IndexFiles(source.cow()).all()).isEqualTo(files);
    source.sync();
  }

  @Test
  void aHashedKeyIsConfirmedInTheOneFileThatHasIt() {
    Source source =
        scattered(
            lake.indexingEveryKey(),
            "t",
            4,
            3000,
            "write.parquet.page-row-limit",
            "100",
            "write.parquet.row-group-size-bytes",
            "8000");
    Random random = new Random(1);
    deleteNames(source, List.of("v5", "v6", "v7", "v8"));
    source.sync(VECTORS);

    deleteNames(source, List.of("v4999", "v4999x"));
    assertThat(dataFilesOpened(source, () -> source.trySync(REGISTER))).isOne();

    List<String> names = new ArrayList<>(List.of("v0", "v396", "v400", "v11999"));
    random.ints(60, 0, 12_000).forEach(id -> names.add("v" + id));
    deleteNames(source, names);
    source.sync();
  }

  @Test
  void nullAndZeroAndTheEndsOfTheRangeAreToldApart() {
    Source source = lake.indexingEveryKey().create("t");
    source.table().updateSchema().addColumn("k", Types.LongType.get()).commit();
    List<Long> keys = Arrays.asList(0L, null, Long.MIN_VALUE, Long.MAX_VALUE, -1L, 1L);
    TableWriter writer = new TableWriter(source.table());
    writer.append(
        LongStream.range(0, 600)
            .mapToObj(id -> writer.row(id, "v", keys.get((int) id % 6)))
            .toList());

    for (int i = 0; i < keys.size(); i++) {
      writer.deleteByKey("k", keys.subList(i, i + 1));
      assertThat(source.sync(VECTORS, "--rewrite_above=1").rowCount()).isEqualTo(500 - 100 * i);
    }
  }

  @ParameterizedTest
  @EnumSource(Damage.class)
  void aDamagedIndexIsBuiltAgain(Damage damage) {
    Source source = scattered(lake.indexingEveryKey(), "t", 4, 100).deleteByKey(50);
    source.sync(VECTORS);
    IndexFiles index = new IndexFiles(source.cow());
    Path part = index.all().get(1);
    index.damage(part, damage, new Random(4096));

    // Enough keys to read both halves of the part.
    LongStream.range(53, 59).forEach(source::deleteByKey);
    source.sync();

    assertThat(index.all()).hasSize(2).doesNotContain(part);
    assertThat(dataFilesOpened(source.deleteByKey(52), () -> source.trySync(REGISTER))).isZero();
    source.assertCowMatches();
  }

  @Test
  void itStaysSmallAndGoesWithTheFilesThatItCovers() {
    Source source = scattered(lake.indexingEveryKey(), "t", 4, 5000);
    TableWriter writer = new TableWriter(source.table());
    for (long sync = 1; sync <= 8; sync++) {
      writer.upsert("id", List.of(writer.row(10 + sync, "a"), writer.row(19_000 + sync, "b")));
      writer.upsert("id", List.of(writer.row(100L, "hot " + sync)));
      source.trySync(MIRROR, VECTORS);
    }
    source.assertCowMatches();
    IndexFiles index = new IndexFiles(source.cow());
    assertThat(index.all()).hasSizeBetween(4, 8);
    assertThat(index.bytes()).isLessThan(20_000 * 5);

    source.compact();
    source.sync(MIRROR);
    assertThat(index.all()).isEmpty();
  }

  @Test
  void aLeftOutKeyAndRetainZeroAndADropLeaveNoIndex() {
    Source source = scattered(lake.indexingEveryKey(), "t", 3, 10);
    deleteNames(source, List.of("v15"));
    source.sync(MIRROR);
    IndexFiles index = new IndexFiles(source.cow());
    assertThat(index.all()).isNotEmpty();

    source.trySync(MIRROR, "--exclude_columns=name");
    deleteNames(source, List.of("v16"));
    assertThat(source.trySync(MIRROR).rowCount()).isEqualTo(28);
    assertThat(index.all()).isEmpty();

    source.deleteByKey(17).trySync(MIRROR);
    assertThat(index.all()).isNotEmpty();
    source.trySync(MIRROR, "--retain=0s");
    assertThat(index.all()).isEmpty();

    source.deleteByKey(18).trySync(MIRROR, "--dry_run=true");
    assertThat(index.all()).isEmpty();
    source.trySync(MIRROR);
    assertThat(index.all()).isNotEmpty();
    source.lake().drop("t_cow");
    assertThat(index.all()).isEmpty();
  }

  @Test
  void theIndexOfAKilledFirstSyncIsSwept() {
    Source source = scattered(lake, "t", 70, 4).deleteByKey(140);
    source.crashAfter(MIRROR, SyncStep.REWRITTEN);
    source.compact();
    source.sync(MIRROR);
    assertThat(new IndexFiles(source.cow()).all()).isEmpty();
  }

  @Test
  void upkeepKeepsAnIndexAndErasureClearsBoth() {
    Source source =
        scattered(
            lake.indexingEveryKey(),
            "t",
            8,
            100,
            "format-version",
            "3",
            "write.target-file-size-bytes",
            "100");
    Upkeep upkeep = new Upkeep(source, Deletes.VECTORS);
    source.deleteByKey(400).sync(MIRROR, VECTORS);
    upkeep.plan();
    assertThat(new IndexFiles(source.table()).all()).isEmpty();
    upkeep.run();

    source.deleteByKey(408);
    long opened = dataFilesOpened(source, upkeep::run);
    assertThat(Contents.ids(source.table())).hasSize(798).doesNotContain(400L, 408L);
    assertThat(new IndexFiles(source.table()).all()).isNotEmpty();
    assertThat(new IndexFiles(source.cow()).all()).isNotEmpty();
    assertThat(opened).isZero();

    IndexFiles own = new IndexFiles(source.table());
    Path part = own.all().get(1);
    own.damage(part, Damage.CUT_OFF, null);
    new TableWriter(source.table()).deleteByKey("id", List.of(7L, 11L, 102L, 333L, 512L));
    upkeep.run();
    assertThat(own.all()).hasSize(2).doesNotContain(part);

    new Erasure(source).run();
    assertThat(new IndexFiles(source.table()).all()).isEmpty();
    assertThat(new IndexFiles(source.cow()).all()).isEmpty();
  }

  @Test
  @Tag("slow")
  void millionsOfRowsAreSpreadOverPartsAndManyKeysOverTasks() {
    Source source = lake.create("t");
    String insert = "INSERT INTO $.t SELECT xxhash64(id), 'v' FROM range(%d, %d, 1, 2)";
    TableWriter writer = new TableWriter(source.table());
    for (long round = 0; round < 2; round++) {
      lake.sql(insert.formatted(round * 2_200_000, (round + 1) * 2_200_000));
      String some =
          "SELECT xxhash64(id) FROM range(%d, %d, 200)".formatted(round, (round + 1) * 2_200_000);
      writer.table().refresh();
      writer.deleteByKey("id", lake.sql(some).stream().map(row -> row.getLong(0)).toList());
      ConversionResult result = source.trySync(REGISTER, VECTORS, "--verify=true");
      assertThat(result.rowCount()).as("%s", result).isEqualTo(round == 0 ? 2_189_000 : 4_367_000);
    }
    IndexFiles index = new IndexFiles(source.cow());
    assertThat(index.all()).hasSize(1 + 4);
    assertThat(index.bytes()).isLessThan(4_400_000 * 11);
  }

  @Test
  @Tag("full")
  void aKeyThatMillionsOfRowsShareIsScanned() {
    Source source = lake.create("t");
    lake.sql("INSERT INTO $.t SELECT IF(id < 9, id, 5), 'v' FROM range(0, 3200000, 1, 1)");

    assertThat(source.deleteByKey(1).trySync(REGISTER, VECTORS).rowCount()).isEqualTo(3_199_999);
    List<Path> files = new IndexFiles(source.cow()).all();
    assertThat(source.deleteByKey(5).trySync(REGISTER).rowCount()).isEqualTo(7);
    assertThat(new IndexFiles(source.cow()).all()).hasSize(1).isEqualTo(files);
  }

  /** File n has the ids n, n + files and so on, so bounds rule out hardly any file for a key. */
  private static Source scattered(
      Lake lake, String name, int files, int rows, String... properties) {
    Source source = lake.create(name, properties);
    Table table = source.table();
    TableWriter writer = new TableWriter(table);
    AppendFiles append = table.newAppend();
    for (int file = 0; file < files; file++) {
      LongStream ids = LongStream.iterate(file, id -> id + files).limit(rows);
      writer
          .write(ids.mapToObj(id -> writer.row(id, "v" + id)).toList())
          .forEach(append::appendFile);
    }
    append.commit();
    return source;
  }

  private static void deleteNames(Source source, List<String> names) {
    new TableWriter(source.table()).deleteByKey("name", names);
  }

  private static long dataFilesOpened(Source source, Runnable action) {
    List<String> files =
        SpecReader.dataFiles(source.table()).stream()
            .map(file -> file.location().substring("file:".length()))
            .toList();
    Set<String> opened = QuickLocalFileSystem.openedDuring(action);
    return files.stream().filter(opened::contains).count();
  }
}
