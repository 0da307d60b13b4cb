package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.FAILED;
import static dev.tarn.contract.conversion.SyncStatus.SKIPPED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.LastOptions;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.TableSearch;
import dev.tarn.iceberg.testing.Batch;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Lake.Outcome;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs notice that a source was renamed, and its CoW table can go on. */
class RenamedSourceTest {
  private final Lake lake = new Lake(TestCatalog.SMALL_JDBC);
  private final Source source = lake.create("t").append(0, 5).deleteByKey(1);
  private final List<KnownPair> known = List.of(new KnownPair(lake.name("t"), lake.name("t_cow")));
  @TempDir private Path folder;

  @Test
  void theEntryThatAFailureGivesCarriesTheTableOn() throws IOException {
    carryOn(Method.REGISTER, true);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"REGISTER, false", "MIRROR, false", "MIRROR, true", "CDC, false", "CDC, true"})
  void everyMethodCarriesOn(Method method, boolean moved) throws IOException {
    carryOn(method, moved);
  }

  private void carryOn(Method method, boolean moved) throws IOException {
    source.sync(method);
    Lake home = moved ? new Lake(TestCatalog.SMALL_JDBC) : lake;
    Source renamed = renameInto(home).deleteByKey(2);

    ConversionResult named = source.trySync(null);
    assertThat(named.errorCode()).isEqualTo("TABLE_NOT_FOUND");
    assertThat(named.message()).contains("it was renamed to " + home.name("u"));
    Outcome ofSchema = lake.convert(lake.spec(null, "--dry_run").withKnownPairs(known));
    assertThat(ofSchema.of("t").message()).isEqualTo(named.message());
    assertThat(ofSchema.reporter().warnings())
        .filteredOn(warning -> warning.contains(entryIn(named)))
        .hasSize(moved ? 0 : 1);

    Outcome carried =
        run(known, entryIn(named), schemaEntry(lake), moved ? schemaEntry(home) : null);
    assertThat(carried.failure()).isNull();
    assertThat(carried.results())
        .filteredOn("morTable", "u")
        .extracting("status")
        .containsExactlyInAnyOrder(SYNCED, SKIPPED);
    assertThat(Contents.ids(source.cow())).containsExactlyInAnyOrder(0L, 3L, 4L);

    assertThat(lake.convert(lake.spec(null).withKnownPairs(known)).failure()).isNull();
    ConversionSpec later =
        home.spec(null).withKnownPairs(List.of(new KnownPair(home.name("u"), lake.name("t_cow"))));
    assertThat(home.convert(later).of("u").message())
        .contains("keeps its CoW table", entryIn(named));
    assertThat(home.catalog.tableExists(home.identifier("u_cow"))).isFalse();

    assertThat(lake.drop("t_cow").failure()).isNull();
    assertThat(renamed.pins()).isEmpty();
  }

  @Test
  void aSchemasEntryPublishesNoColumnThatTheOldPairLeftOut() throws IOException {
    lake.convert(Method.MIRROR, "--mor_table=t", "--exclude_columns=name");
    renameInto(lake);

    ConversionResult refused = lake.convert((Method) null).of("u");
    assertThat(refused.errorCode()).isEqualTo("SOURCE_SKIPPED");
    assertThat(refused.message()).contains(lake.name("t_cow") + ", which leaves out columns");
    assertThat(lake.convert(narrowed(lake, "u")).of("u").message()).isEqualTo(refused.message());
    assertThat(lake.catalog.tableExists(lake.identifier("u_cow"))).isFalse();

    assertThat(run(List.of(), entryIn(refused)).failure()).isNull();
    assertThat(source.cow().schema().findField("name")).isNull();
    assertThat(lake.convert((Method) null).of("u").status()).isEqualTo(SKIPPED);
  }

  @Tag("slow")
  @Test
  void leftOutColumnsStayOutOfAnotherSchemaAndOfASwappedName() {
    lake.convert(Method.MIRROR, "--mor_table=t", "--exclude_columns=name");
    Lake other = new Lake(TestCatalog.SMALL_JDBC);
    renameInto(other);
    List<LastOptions> last =
        List.of(
            new LastOptions(
                lake.name("t_cow"), lake.spec(null, "--exclude_columns=name").options().pair()));

    for (ConversionSpec spec : List.of(other.spec(null), narrowed(other, "u"))) {
      assertThat(other.convert(spec.withLastOptions(last)).of("u").message())
          .contains(lake.name("t_cow") + ", which leaves out columns");
    }

    Source replaced = lake.create("v").append(20, 22);
    replaced.sync(Method.MIRROR);
    lake.catalog.dropTable(lake.identifier("v"), false);
    lake.catalog.renameTable(other.identifier("u"), lake.identifier("v"));
    assertThat(lake.convert((Method) null).of("v").status()).isEqualTo(FAILED);
    lake.create("t");
    assertThat(lake.convert(narrowed(lake, "v")).of("v").status()).isEqualTo(FAILED);
    assertThat(Contents.ids(replaced.cow())).containsExactlyInAnyOrder(20L, 21L);
  }

  @Test
  void aDropUnderTheOldNameFindsThePinsOfATableThatIsGone() {
    dropFreesPins("t", true);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"t, false", "u, false", "u, true"})
  void aDropUnderEitherNameFreesThePins(String name, boolean gone) {
    dropFreesPins(name, gone);
  }

  @Test
  void aReplacedSourceStaysUnpublishedAfterItsSnapshotsAreGone() {
    lake.convert(Method.MIRROR, "--mor_table=t", "--exclude_columns=name", "--retain_count=0");
    renameInto(lake);
    lake.create("t").append(20, 22);
    assertThat(source.trySync(null).status()).isEqualTo(SYNCED);
    assertThat(source.cow().snapshots()).hasSize(1);

    Outcome outcome = lake.convert((Method) null);

    assertThat(outcome.of("t").status()).isEqualTo(SyncStatus.UP_TO_DATE);
    assertThat(outcome.of("u").message())
        .contains(lake.name("t_cow") + ", which leaves out columns", "an entry of its own");
    assertThat(lake.catalog.tableExists(lake.identifier("u_cow"))).isFalse();
  }

  private void dropFreesPins(String name, boolean gone) {
    source.sync(Method.REGISTER);
    Lake other = new Lake(TestCatalog.SMALL_JDBC);
    Source renamed = renameInto(other);
    if (gone) {
      lake.catalog.dropTable(lake.identifier("t_cow"), false);
    }
    assertThat(renamed.pins()).hasSize(1);

    Outcome drop =
        lake.drop(
            new DropSpec(
                lake.name("t_cow"), (name.equals("t") ? lake : other).name(name), false, false));

    assertThat(drop.results()).extracting("status").containsExactly(DROPPED);
    assertThat(renamed.pins()).isEmpty();
    assertThat(Contents.ids(renamed.table())).hasSize(4);
  }

  @Test
  void theSearchNamesNoTableOutsideTheScopesAndStopsAtItsLimit() {
    source.sync(Method.MIRROR);
    Lake other = new Lake(TestCatalog.SMALL_JDBC);
    renameInto(other);
    lake.scopes = Scopes.parse(List.of(lake.catalogName + "." + lake.schema));

    assertThat(source.trySync(null).message())
        .endsWith("there is no Iceberg table " + lake.name("t") + ".");

    lake.create("more");
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      List<String> loaded = new ArrayList<>();
      TableSearch search =
          new TableSearch(
              catalogs.get(lake.catalogName),
              lake.name("t"),
              Set.of(lake.name("more")),
              new AtomicInteger(2));
      search.first(table -> !loaded.add(table.name().table()));
      assertThat(loaded).containsExactly("t_cow");
      assertThat(search.sawAllTables()).isFalse();
    }
  }

  private Source renameInto(Lake home) {
    lake.catalog.renameTable(lake.identifier("t"), home.identifier("u"));
    return new Source(home, "u");
  }

  /** The job that following makes of the schema's entry. */
  private static ConversionSpec narrowed(Lake home, String table) {
    ConversionSpec whole = home.spec(null);
    return whole.narrowedTo(List.of(whole.syncs().get(0).forTable(table)), null);
  }

  private static String entryIn(ConversionResult result) {
    return result
        .message()
        .substring(result.message().indexOf('{'), result.message().indexOf('}') + 1);
  }

  private static String schemaEntry(Lake of) {
    return "{\"catalog\": \"%s\", \"schema\": \"%s\"}".formatted(of.catalogName, of.schema);
  }

  private Outcome run(List<KnownPair> pairs, String... entries) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("batch.json"),
            Stream.of(entries)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(",", "{\"syncs\": [", "]}")));
    return Lake.run(Batch.spec(file).withKnownPairs(pairs));
  }
}
