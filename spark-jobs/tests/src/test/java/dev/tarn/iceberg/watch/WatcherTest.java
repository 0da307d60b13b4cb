package dev.tarn.iceberg.watch;

import static dev.tarn.iceberg.watch.FakeService.pair;
import static dev.tarn.iceberg.watch.FakeService.schedule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.contract.watch.WatchList.Followed;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.contract.watch.WatchReport.ScheduleState;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.testing.SharedSpark;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableOperations;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatcherTest {
  private final Lake lake = new Lake();
  @AutoClose private final FakeService service = new FakeService(SharedSpark.get());

  @Test
  void aTableThatIsBehindIsReportedWithItsOldestMissingCommitUntilItIsLevel() {
    Source orders = lake.create("orders").append(0, 3);
    ConversionResult first = orders.sync(Method.MIRROR);
    service.show(lake, first);
    Instant missing =
        Instant.ofEpochMilli(orders.append(3, 4).table().currentSnapshot().timestampMillis());
    orders.append(4, 5);
    Followed schedule = schedule(lake, "--mor_table", "orders");
    service.follow(schedule);

    service.state(schedule, ScheduleState::sawAll);
    assertThat(
            service.reports.stream()
                .takeWhile(report -> report.schedules().stream().noneMatch(ScheduleState::sawAll)))
        .flatExtracting(WatchReport::sightings)
        .extracting(Sighting::comparedWith)
        .contains(first.sourceVersion());
    orders.append(5, 6).expire();
    String head = SourceVersion.of(loaded("orders"), Map.of());
    service.next("orders", sighting -> head.equals(sighting.sourceVersion()));
    Sighting unchanged = service.next("orders", any -> true);
    assertThat(unchanged.comparedWith()).isEqualTo(first.sourceVersion());
    assertThat(unchanged.behindSince()).isEqualTo(missing);

    service.show(lake, orders.sync(Method.MIRROR));
    Sighting level = service.next("orders", sighting -> head.equals(sighting.comparedWith()));
    assertThat(level.sourceVersion()).isEqualTo(head);
    assertThat(level.behindSince()).isNull();
  }

  @Test
  void eachPairOfASourceIsComparedByItsOwnBranchAndTags() {
    Source orders = lake.create("orders").append(0, 3);
    long base = orders.table().currentSnapshot().snapshotId();
    orders.table().manageSnapshots().createBranch("staging").createTag("eod_1", base).commit();
    service.show(lake, orders.sync(Method.MIRROR));
    String[] staged = {"--cow_table=staged", "--branch=staging", "--tags=eod_*,tarn*"};
    service.show(lake, orders.trySync(Method.REGISTER, staged));
    // Only the pair has the options.
    service.follow(
        schedule(lake, "--mor_table=orders"),
        schedule(lake, "--mor_table=orders", "--cow_table=staged"));
    Sighting level = polled("staged");
    assertThat(level.sourceVersion()).isEqualTo(level.comparedWith());

    orders.append(3, 4).table().manageSnapshots().createTag("other", base).commit();
    service.next("orders", seen -> seen.refs().equals(Refs.MAIN) && seen.behindSince() != null);
    assertThat(polled("staged").sourceVersion()).isEqualTo(level.sourceVersion());

    long head = orders.table().currentSnapshot().snapshotId();
    List<Runnable> changes =
        List.of(
            () -> orders.table().manageSnapshots().createTag("eod_2", base).commit(),
            () -> orders.table().manageSnapshots().replaceTag("eod_2", head).commit(),
            () -> orders.table().manageSnapshots().removeTag("eod_1").commit(),
            () -> orders.table().newAppend().toBranch("staging").commit());
    List<String> versions = new ArrayList<>(List.of(level.sourceVersion()));
    for (Runnable change : changes) {
      change.run();
      versions.add(
          service
              .next(
                  "orders",
                  seen ->
                      seen.refs().equals(level.refs()) && !versions.contains(seen.sourceVersion()))
              .sourceVersion());
    }

    ConversionResult synced = orders.trySync(Method.REGISTER, "--cow_table=staged");
    assertThat(synced.sourceVersion()).isEqualTo(versions.get(changes.size()));
    service.show(lake, synced);
    service.next(
        "orders",
        seen ->
            synced.sourceVersion().equals(seen.comparedWith())
                && synced.sourceVersion().equals(seen.sourceVersion()));
    orders.table().newAppend().toBranch("staging").commit();
    orders.append(4, 5);
    assertThat(
            service
                .next(
                    "orders",
                    seen -> seen.refs().equals(level.refs()) && seen.behindSince() != null)
                .behindSince())
        .isEqualTo(Instant.ofEpochMilli(orders.table().snapshot("staging").timestampMillis()));
  }

  /** The next poll of a pair of "orders" that has had the service's answer. */
  private Sighting polled(String cowTable) {
    return service.next(
        "orders",
        seen -> seen.pair().target().table().equals(cowTable) && seen.comparedWith() != null);
  }

  @Test
  void aSchemasNewPairsGoByItsBranchAndItsInclude() {
    lake.create("on_main").append(0, 3);
    for (String table : List.of("plain", "wanted", "wanted_not")) {
      lake.catalog
          .createTable(lake.identifier(table), Lake.COLUMNS)
          .manageSnapshots()
          .createBranch("staging")
          .commit();
    }
    Followed schedule = schedule(lake, "--branch=staging", "--include=wanted*", "--exclude=*_not");
    service.follow(schedule);
    service.state(schedule, ScheduleState::sawAll);
    assertThat(service.pairs).containsOnlyKeys(pair(lake, "wanted"));

    lake.load("on_main").manageSnapshots().createBranch("staging").commit();
    service.await().until(() -> service.pairs.containsKey(pair(lake, "on_main")));
  }

  @Test
  void aWholeSchemaIsFollowedAsItsTablesComeAndGo() {
    service.show(lake, lake.create("orders").append(0, 3).sync(Method.MIRROR));
    lake.create("tmp_orders");
    lake.catalog.createTable(lake.identifier("plain"), Lake.COLUMNS);
    lake.sql("CREATE VIEW $.shown AS SELECT 1 AS one");
    Followed schedule = schedule(lake, "--exclude", "tmp_*");
    service.follow(schedule);

    assertThat(service.state(schedule, ScheduleState::sawAll).problem()).isNull();
    assertThat(service.pairs).containsOnlyKeys(pair(lake, "orders"));
    assertThat(service.sightings("plain")).isNotEmpty().noneMatch(Sighting::mayBeNew);

    lake.load("plain").updateProperties().set("write.delete.mode", "merge-on-read").commit();
    lake.create("later");
    service
        .await()
        .until(
            () ->
                service
                    .pairs
                    .keySet()
                    .containsAll(List.of(pair(lake, "plain"), pair(lake, "later"))));

    lake.catalog.dropTable(lake.identifier("later"));
    service.next("later", sighting -> sighting.sourceVersion() == null);
    service.next("later", sighting -> sighting.sourceVersion() == null);
    assertThat(List.of("orders_cow", "tmp_orders", "shown")).flatMap(service::sightings).isEmpty();
  }

  @Test
  void aSchemaGoesOnWithATableThatWasConvertedOutsideTheService() {
    for (String table : List.of("converted", "namesake", "namesake_cow")) {
      lake.catalog.createTable(lake.identifier(table), Lake.COLUMNS);
    }
    lake.convert(Method.MIRROR, "--mor_table=converted");
    Followed schedule = schedule(lake);
    service.follow(schedule);

    assertThat(service.state(schedule, ScheduleState::sawAll).problem()).isNull();
    assertThat(service.pairs).containsOnlyKeys(pair(lake, "converted"));

    lake.catalog.dropTable(lake.identifier("converted_cow"));
    service.pairs.clear();
    service.next("converted", seen -> true);
    assertThat(service.next("converted", seen -> true).mayBeNew()).isFalse();
    assertThat(service.pairs).isEmpty();
  }

  @Test
  void aPairThatAJobHasYetToDecideIsNeitherSeenNorAProblem() {
    lake.create("orders");
    service.pairs.put(pair(lake, "orders"), PairState.UNDECIDED);
    Followed schedule = schedule(lake, "--mor_table=orders");
    service.follow(schedule);
    service.await().until(() -> service.sightings("orders").size() > 2);
    assertThat(service.state(schedule, state -> true))
        .extracting(ScheduleState::sawAll, ScheduleState::problem)
        .containsExactly(false, null);

    service.pairs.put(pair(lake, "orders"), PairState.refused("taken"));
    assertThat(service.state(schedule, ScheduleState::sawAll).problem()).isEqualTo("taken");

    // A later try does not hide the refusal.
    service.pairs.put(pair(lake, "orders"), PairState.UNDECIDED);
    int polls = service.sightings("orders").size();
    service.await().until(() -> service.sightings("orders").size() > polls + 2);
    assertThat(service.state(schedule, state -> true).problem()).isEqualTo("taken");
  }

  @Test
  void aKnownSourceThatIsGoneIsReportedUntilItsPairIsForgotten() {
    KnownPair lost = pair(lake, "lost");
    service.pairs.put(lost, PairState.of("old", "1", Refs.MAIN, Duration.ofMinutes(5)));
    Followed schedule =
        new Followed(
            UUID.randomUUID(), "1", lake.spec(null).syncs(), List.of(), Scopes.ALL, List.of(lost));
    service.follow(schedule);

    assertThat(
            service.next("lost", sighting -> "old".equals(sighting.comparedWith())).sourceVersion())
        .isNull();

    service.pairs.remove(lost);
    // Forty reports take longer than an idle table's interval.
    service.await().until(() -> reportsSinceLastOf(lost) > 40);
    assertThat(service.state(schedule, ScheduleState::sawAll).problem()).isNull();
  }

  private int reportsSinceLastOf(KnownPair pair) {
    int count = 0;
    for (WatchReport report : service.reports) {
      count =
          report.sightings().stream().map(Sighting::pair).anyMatch(pair::equals) ? 0 : count + 1;
    }
    return count;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMissingCowTableIsNoticedAndNotReportedOnceItIsBack(boolean named) {
    Source orders = lake.create("orders").append(0, 3);
    service.show(lake, orders.sync(Method.MIRROR));
    Followed schedule = named ? schedule(lake, "--mor_table", "orders") : schedule(lake);
    service.follow(schedule);
    service.state(schedule, ScheduleState::sawAll);
    assertThat(service.sightings("orders")).noneMatch(Sighting::cowTableGone);

    lake.catalog.renameTable(lake.identifier("orders_cow"), lake.identifier("away"));
    service.next("orders", Sighting::cowTableGone);

    lake.catalog.renameTable(lake.identifier("away"), lake.identifier("orders_cow"));
    service.next("orders", sighting -> !sighting.cowTableGone());
  }

  @Test
  void aProblemNamesOnlyItsSchedulesTablesAndClearsByItself() {
    lake.create("orders");
    Followed good = schedule(lake, "--mor_table", "orders");
    Followed mistyped = schedule(lake, "--mor_table", "orders,itms");
    service.follow(good, mistyped);

    assertThat(service.state(mistyped, ScheduleState::sawAll).problem())
        .isEqualTo("Cannot follow %s: there is no such Iceberg table.", lake.name("itms"));
    assertThat(service.state(good, ScheduleState::sawAll).problem()).isNull();

    service.pairs.put(pair(lake, "orders"), PairState.refused("It is taken."));
    service.state(mistyped, state -> state.problem().endsWith("table. (and 1 more)"));
    lake.create("itms");
    service.state(mistyped, state -> state.problem().equals("It is taken."));
    service.pairs.remove(pair(lake, "orders"));
    service.state(mistyped, state -> state.problem() == null);
  }

  @Test
  void anUnknownCatalogOrSchemaAndANameOutOfScopeAreProblems() {
    lake.create("orders");
    Followed noCatalog = schedule(lake, "--cow_catalog", "lkae");
    Followed noSchema = schedule(lake, "--cow_schema", "slaes");
    lake.scopes = Scopes.parse(List.of(lake.catalogName + ".other"));
    Followed outOfScope = schedule(lake);
    service.follow(noCatalog, noSchema, outOfScope);

    assertThat(service.state(noCatalog, ScheduleState::sawAll).problem())
        .contains("the engine has no catalog named lkae. Use one of [");
    assertThat(service.state(noSchema, ScheduleState::sawAll).problem())
        .isEqualTo("Cannot follow jdbc_lake.slaes: the catalog jdbc_lake has no schema slaes.");
    assertThat(service.state(outOfScope, ScheduleState::sawAll).problem())
        .startsWith("Cannot follow " + lake.name("orders") + ": it needs the scope");
    assertThat(service.sightings("orders"))
        .noneMatch(sighting -> sighting.scheduleId().equals(outOfScope.id()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fast", "0", "NaN"})
  void aWrongRateIsAProblemThatNamesTheSetting(String rate) {
    String setting = "spark.sql.catalog.jdbc_lake.tarn.requests-per-second";
    try (FakeService other = new FakeService(lake.sessionWith(setting, rate))) {
      Followed schedule = schedule(lake);
      other.follow(schedule);

      assertThat(other.state(schedule, ScheduleState::sawAll).problem())
          .contains(setting, "'" + rate + "'");
    }
  }

  @Test
  void upkeepHearsOfEachWriteAndOfNoCompaction() {
    Source orders = lake.create("orders").append(0, 3).append(3, 6);
    orders.sync(Method.MIRROR);
    lake.create("tmp_orders");
    TableName name = lake.name("orders");
    Followed schedule =
        FakeService.upkeep(
            lake,
            new TableSelection(name.catalog(), name.schema(), null, List.of("tmp_*")),
            TableSelection.of(lake.name("itms")));
    // A conversion of the same table shows when each commit has been polled.
    service.follow(schedule, schedule(lake, "--mor_table", "orders"));
    assertThat(service.state(schedule, ScheduleState::sawAll).problem())
        .isEqualTo("Cannot follow %s: there is no such Iceberg table.", lake.name("itms"));
    assertThat(service.writes("orders")).hasSize(1);

    orders.compact();
    orders.table().newRowDelta().set(SourceTables.UPKEEP_MARK, "true").commit();
    String head = SourceVersion.of(loaded("orders"), Map.of());
    service.next("orders", sighting -> head.equals(sighting.sourceVersion()));
    assertThat(service.writes("orders")).hasSize(1);

    orders.upsert(1, "new");
    lake.create("later").append(0, 1);
    lake.create("itms");
    service
        .await()
        .until(() -> service.writes("orders").size() == 2 && !service.writes("later").isEmpty());
    service.state(schedule, state -> state.problem() == null);
    assertThat(service.writes("orders")).doesNotHaveDuplicates().doesNotContainNull();
    assertThat(List.of("orders_cow", "tmp_orders")).flatMap(service::writes).isEmpty();
  }

  private LoadedTable loaded(String table) {
    TableOperations operations = ((BaseTable) lake.load(table)).operations();
    return new LoadedTable(lake.name(table), operations, operations.current());
  }
}
