package dev.tarn.e2e;

import static dev.tarn.e2e.DemoStore.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.client.api.InsightsApi;
import dev.tarn.client.model.Activity;
import dev.tarn.client.model.Finding;
import dev.tarn.client.model.FindingKind;
import dev.tarn.client.model.TableHealth;
import dev.tarn.client.model.TableLayout;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each insight beside the same question in Spark SQL, asked of the store's Delta tables. */
@Tag("slow")
class InsightIT {
  private static final InsightsApi INSIGHTS = new InsightsApi(SharedTarn.TARN.api.client());
  private static final String TABLE = "substring_index(path, '/', -1)";

  private static final String LIVE_FILES =
      """
      (SELECT data_path AS path, add_file FROM {actionsnapshots}
       WHERE (puid, commit_version) IN (SELECT puid, max(commit_version) FROM {commitinfosnapshots} GROUP BY puid))""";

  private static final String NEW_FILES =
      """
      (SELECT *, CASE WHEN add.dataChange AND add.deletionVector IS NULL THEN add.size ELSE 0 END AS bytes,
              CASE WHEN add.dataChange AND add.deletionVector IS NULL THEN CAST(get_json_object(add.stats, '$.numRecords') AS BIGINT) ELSE 0 END AS records
       FROM {rawactions})""";

  @BeforeAll
  static void fill() throws Exception {
    DemoStore.make();
  }

  @Test
  void activity() throws Exception {
    Activity activity = INSIGHTS.getActivity(NAME, null, null, null, null, null, null);

    agree(
        activity.getPeriods(),
        day ->
            Arrays.asList(
                utcDate(day.getStart()),
                day.getCommits(),
                day.getRowsWritten(),
                day.getBytesWritten()),
        "SELECT commit_date, count(commitInfo), sum(records), sum(bytes) FROM "
            + NEW_FILES
            + " GROUP BY 1");
    agree(
        activity.getTables(),
        table -> Arrays.asList(table.getTable(), table.getCommits(), table.getBytesWritten()),
        "SELECT " + TABLE + ", count(commitInfo), sum(bytes) FROM " + NEW_FILES + " GROUP BY 1");
    agree(
        activity.getOperations(),
        operation -> Arrays.asList(operation.getOperation(), operation.getCommits()),
        "SELECT operation, count(*) FROM {commitinfosnapshots} GROUP BY 1");
  }

  @Test
  void growth() throws Exception {
    agree(
        INSIGHTS.getGrowth(NAME, null, null, null, "sales.orders", null, null).getTotal(),
        day -> Arrays.asList(utcDate(day.getStart()), day.getTotalBytes(), day.getNumFiles()),
        """
        SELECT commit_date, max_by(bytes, commit_version), max_by(files, commit_version)
        FROM (SELECT commit_date, commit_version, sum(add_file.size) AS bytes, count(*) AS files
              FROM {actionsnapshots} WHERE data_path LIKE '%/orders' GROUP BY 1, 2) GROUP BY 1""");
  }

  @Test
  void writers() throws Exception {
    agree(
        INSIGHTS.getWriters(NAME, null, null, null, null, null).getUsers(),
        user -> Arrays.asList(user.getName(), user.getCommits(), user.getTables().size()),
        "SELECT userName, count(*), count(DISTINCT puid) FROM {commitinfosnapshots} GROUP BY 1");
  }

  @Test
  void audit() throws Exception {
    agree(
        INSIGHTS
            .getAudit(NAME, null, null, null, null, "DELETE", null, null, null, null)
            .getItems(),
        delete ->
            Arrays.asList(
                delete.getVersion(),
                delete.getPredicate(),
                delete.getRowsDeleted(),
                delete.getFilesRemoved(),
                delete.getVacuumedSince()),
        """
        SELECT commit_version, operationParameters.predicate, operationMetrics.numDeletedRows, operationMetrics.numDeletionVectorsAdded,
               EXISTS (SELECT 1 FROM {commitinfosnapshots} v WHERE v.puid = d.puid AND v.commit_version > d.commit_version AND v.operation = 'VACUUM END')
        FROM {commitinfosnapshots} d WHERE operation = 'DELETE'""");
  }

  @Test
  void layout() throws Exception {
    List<TableLayout> tables =
        INSIGHTS.getLayout(NAME, null, null, null, null, null, null).getItems();

    agree(
        tables,
        table -> Arrays.asList(table.getTable(), table.getTotalBytes(), table.getNumFiles()),
        "SELECT " + TABLE + ", sum(add_file.size), count(*) FROM " + LIVE_FILES + " GROUP BY 1");
    assertThat(tables)
        .filteredOn(table -> table.getLastOptimizeAt() != null && table.getLastVacuumAt() != null)
        .extracting(TableLayout::getTable, TableLayout::getZorderColumns)
        .containsExactly(tuple("customers", List.of("customer")));
  }

  @Test
  void health() throws Exception {
    List<TableHealth> tables =
        INSIGHTS.getHealth(NAME, null, null, null, null, null, null, null).getItems();
    List<Map.Entry<String, Finding>> findings =
        tables.stream()
            .flatMap(
                table ->
                    table.getFindings().stream()
                        .map(finding -> Map.entry(table.getTable(), finding)))
            .toList();

    agree(
        findings.stream()
            .filter(found -> found.getValue().getKind() != FindingKind.SILENCE)
            .toList(),
        found ->
            List.of(
                found.getKey(),
                found.getValue().getKind(),
                found.getValue().getReason().replaceFirst("\\D*(\\d+).*", "$1")),
        """
        SELECT %1$s, 'SMALL_FILES', count(*) FROM %2$s WHERE add_file.size < 33554432 GROUP BY 1 HAVING count(*) >= 5
        UNION ALL
        SELECT %1$s, 'HIDDEN_ROWS', sum(add_file.deletionVector.cardinality) AS n FROM %2$s GROUP BY 1 HAVING n > 0"""
            .formatted(TABLE, LIVE_FILES));
    assertThat(findings)
        .filteredOn(found -> found.getValue().getKind() == FindingKind.SILENCE)
        .extracting(Map.Entry::getKey)
        .containsExactly("sessions");
    assertThat(findings)
        .filteredOn(found -> found.getKey().equals("orders"))
        .allSatisfy(
            found ->
                assertThat(
                        DeltaTables.spark()
                            .sessionState()
                            .sqlParser()
                            .parsePlan(found.getValue().getSql())
                            .toString())
                    .contains(DemoStore.LAKE + "/sales.db/orders"));
  }

  private static LocalDate utcDate(OffsetDateTime time) {
    return time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDate();
  }

  private static <T> void agree(List<T> answer, Function<T, List<?>> values, String sql) {
    assertThat(answer)
        .isNotEmpty()
        .map(
            item ->
                values.apply(item).stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .containsExactlyInAnyOrderElementsOf(DeltaTables.query(DemoStore.FOLDER, sql));
  }
}
