package dev.tarn.oms;

import static dev.tarn.oms.TestStore.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.oms.OmsSource;
import dev.tarn.contract.oms.OmsSourceResult;
import dev.tarn.contract.oms.OmsStatus;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No scope here covers a store's own folder, which is the service's to check. */
class StoreScopesTest {
  private final Path lake = SharedSpark.folder("lake");
  private final Path warehouse =
      Path.of(URI.create(SPARK.conf().get("spark.sql.warehouse.dir")).getPath());

  @Test
  void wildcardsAndPatternsFindOnlyTheTablesOfItsPathsAndDatabases() throws IOException {
    Stream.of("team/t1", "team/t2", "team_foreign/t3")
        .forEach(table -> Logs.append(lake.resolve(table), 1));
    Logs.append(warehouse.resolve("scoped_own.db/t4"), 1);
    Path foreign = Logs.append(warehouse.resolve("scoped_foreign.db/t5"), 1);
    Files.createSymbolicLink(lake.resolve("team/link"), foreign);
    Files.createSymbolicLink(warehouse.resolve("scoped_own.db/link"), foreign);
    TestStore store = new TestStore();
    store.sources.add(new OmsSource(lake + "/team/t1", 1, false));
    store.sources.add(new OmsSource("scoped_*", 1, false));
    store.scopes = Scopes.parse(List.of(lake + "/team", "spark_catalog.scoped_own"));

    TestStore.Run run = store.refresh();

    assertThat(store.rawCommits()).containsExactlyInAnyOrder("t1/0/0", "t2/0/0", "t4/0/0");
    assertThat(said(run) + store.table("pathconfig").collectAsList()).doesNotContain("foreign");
  }

  @Test
  void rowsThatUsersAddBySqlReachNothingOutside() {
    Stream.of("team/own", "other/by_source", "other/foreign_row", "other/foreign_skipped")
        .forEach(table -> Logs.append(lake.resolve(table), 1));
    Logs.append(warehouse.resolve("hr.db/foreign_table"), 1);
    TestStore store = new TestStore(lake + "/team/**");
    store.scopes = Scopes.parse(List.of(lake + "/team"));
    store.run(OmsStep.INITIALIZE).succeeded();
    SPARK.sql(
        """
        INSERT INTO %1$s VALUES ('%2$s/other/by_source', false, null), ('%2$s/other/absent', false, null),
          ('%2$s/**', false, null), ('hr', false, null), ('hr.t', false, null), ('h*', false, null), ('hr', true, null)
        """
            .formatted(store.sqlName("sourceconfig"), lake));
    SPARK.sql(
        "INSERT INTO %1$s (path, skipProcessing) VALUES ('%2$s/other/foreign_row', false), ('%2$s/other/foreign_skipped', true)"
            .formatted(store.sqlName("pathconfig"), lake));

    TestStore.Run run = store.run(OmsStep.INGEST);

    assertThat(store.rawCommits()).containsExactly("own/0/0");
    assertThat(run.reporter().results(OmsSourceResult.class))
        .filteredOn("status", OmsStatus.FAILED)
        .extracting(OmsSourceResult::source, OmsSourceResult::errorCode)
        .containsExactlyInAnyOrder(
            tuple(lake + "/other/by_source", "FORBIDDEN"),
            tuple(lake + "/other/absent", "FORBIDDEN"),
            tuple(lake + "/**", "FORBIDDEN"),
            tuple("hr", "FORBIDDEN"),
            tuple("hr.t", "FORBIDDEN"),
            tuple("h*", "SOURCE_NOT_FOUND"));
    assertThat(run.error().retryable()).isFalse();
    assertThat(said(run)).contains("needs the scope spark_catalog.hr.").doesNotContain("foreign");
  }

  @Test
  void narrowerScopesTakeWhatWiderOnesFoundOutOfPathconfig() {
    Stream.of("team/own", "other/foreign").forEach(table -> Logs.append(lake.resolve(table), 1));
    TestStore store = new TestStore(lake + "/team/**", lake + "/other/**");
    store.run(OmsStep.CONFIGURE_PATHS).succeeded();
    store.scopes = Scopes.parse(List.of(lake + "/team"));

    TestStore.Run unconfigured = store.run(OmsStep.INGEST, "--skipPathConfig").succeeded();
    TestStore.Run configured = store.run(OmsStep.CONFIGURE_PATHS);

    assertThat(store.rawCommits()).containsExactly("own/0/0");
    assertThat(said(unconfigured) + said(configured) + store.table("pathconfig").collectAsList())
        .doesNotContain("foreign");
  }

  private static String said(TestStore.Run run) {
    return List.of(
            run.reporter().results(Record.class),
            run.reporter().fed(Record.class),
            run.reporter().warnings(),
            String.valueOf(run.error()))
        .toString();
  }
}
