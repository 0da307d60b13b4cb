package dev.tarn.cli;

import static dev.tarn.cli.Cells.list;
import static dev.tarn.cli.Cells.size;
import static dev.tarn.cli.Cells.time;

import dev.tarn.client.model.Activity;
import dev.tarn.client.model.ActivityPeriod;
import dev.tarn.client.model.AuditEntry;
import dev.tarn.client.model.DatabaseActivity;
import dev.tarn.client.model.Finding;
import dev.tarn.client.model.Growth;
import dev.tarn.client.model.GrowthPoint;
import dev.tarn.client.model.Health;
import dev.tarn.client.model.OperationActivity;
import dev.tarn.client.model.SchemaChange;
import dev.tarn.client.model.TableActivity;
import dev.tarn.client.model.TableHealth;
import dev.tarn.client.model.TableLayout;
import dev.tarn.client.model.TableWrite;
import dev.tarn.client.model.WriterActivity;
import dev.tarn.client.model.Writers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats a store's insights as text tables. */
final class InsightTables {
  private InsightTables() {}

  private record TableFinding(String table, Finding finding) {}

  private record Series(String name, List<GrowthPoint> points) {
    GrowthPoint last() {
      return points.get(points.size() - 1);
    }
  }

  static String activity(Activity activity) {
    return join(
        TextTable.of(activity.getPeriods())
            .column("PERIOD", row -> time(row.getStart()))
            .column("COMMITS", ActivityPeriod::getCommits)
            .column("ROWS", ActivityPeriod::getRowsWritten)
            .column("WRITTEN", row -> size(row.getBytesWritten())),
        TextTable.of(activity.getDatabases())
            .column("DATABASE", DatabaseActivity::getDatabase)
            .column("COMMITS", DatabaseActivity::getCommits)
            .column("ROWS", DatabaseActivity::getRowsWritten)
            .column("WRITTEN", row -> size(row.getBytesWritten())),
        TextTable.of(activity.getTables())
            .column("TABLE", row -> qualified(row.getDatabase(), row.getTable()))
            .column("COMMITS", TableActivity::getCommits)
            .column("ROWS", TableActivity::getRowsWritten)
            .column("WRITTEN", row -> size(row.getBytesWritten())),
        TextTable.of(activity.getOperations())
            .column("OPERATION", OperationActivity::getOperation)
            .column("COMMITS", OperationActivity::getCommits)
            .column("ROWS", OperationActivity::getRowsWritten)
            .column("WRITTEN", row -> size(row.getBytesWritten())),
        writes("SLOWEST WRITES", activity.getSlowestWrites()),
        writes("LARGEST WRITES", activity.getLargestWrites()));
  }

  private static TextTable<?> writes(String heading, List<TableWrite> writes) {
    return TextTable.of(writes)
        .column(heading, write -> qualified(write.getDatabase(), write.getTable()))
        .column("VERSION", TableWrite::getVersion)
        .column("TIME", write -> time(write.getTimestamp()))
        .column("OPERATION", TableWrite::getOperation)
        .column("WRITTEN", write -> size(write.getBytesWritten()))
        .column("MS", TableWrite::getDurationMs);
  }

  static String growth(Growth growth) {
    return join(
        TextTable.of(growth.getTotal())
            .column("PERIOD", point -> time(point.getStart()))
            .column("SIZE", point -> size(point.getTotalBytes()))
            .column("FILES", GrowthPoint::getNumFiles),
        firstAndLast(
            "DATABASE",
            growth.getDatabases().stream()
                .map(row -> new Series(row.getDatabase(), row.getPoints()))),
        firstAndLast(
            "TABLE",
            growth.getTables().stream()
                .map(
                    row ->
                        new Series(
                            qualified(row.getDatabase(), row.getTable()), row.getPoints()))));
  }

  private static TextTable<?> firstAndLast(String heading, Stream<Series> all) {
    return TextTable.of(all.filter(series -> !series.points().isEmpty()).toList())
        .column(heading, Series::name)
        .column("FIRST SIZE", series -> size(series.points().get(0).getTotalBytes()))
        .column("LAST SIZE", series -> size(series.last().getTotalBytes()))
        .column("LAST FILES", series -> series.last().getNumFiles());
  }

  static String writers(Writers writers) {
    return join(
        writers("USER", writers.getUsers()),
        writers("CLUSTER", writers.getClusters()),
        writers("ENGINE", writers.getEngines()));
  }

  private static TextTable<?> writers(String heading, List<WriterActivity> writers) {
    return TextTable.of(writers)
        .column(heading, WriterActivity::getName)
        .column("COMMITS", WriterActivity::getCommits)
        .column("ROWS", WriterActivity::getRowsWritten)
        .column("WRITTEN", writer -> size(writer.getBytesWritten()))
        .column("TABLES", WriterActivity::getTableCount)
        .column("LAST COMMIT", writer -> time(writer.getLastCommitAt()));
  }

  static TextTable<?> audit(List<AuditEntry> entries) {
    return TextTable.of(entries)
        .column("TIME", entry -> time(entry.getTimestamp()))
        .column("TABLE", entry -> qualified(entry.getDatabase(), entry.getTable()))
        .column("VERSION", AuditEntry::getVersion)
        .columnIfAny(
            "INCARNATION", entry -> entry.getIncarnation() == 0 ? null : entry.getIncarnation())
        .column("OPERATION", AuditEntry::getOperation)
        .column("MODE", AuditEntry::getMode)
        .column("USER", AuditEntry::getUser)
        .column("ROWS WRITTEN", AuditEntry::getRowsWritten)
        .column("REMOVED", AuditEntry::getRowsRemoved)
        .column("UPDATED", AuditEntry::getRowsUpdated)
        .column("DELETED", AuditEntry::getRowsDeleted)
        .column("VACUUMED", entry -> time(entry.getVacuumedAt()))
        .column("PREDICATE", AuditEntry::getPredicate);
  }

  static TextTable<?> schemaChanges(List<SchemaChange> changes) {
    return TextTable.of(changes)
        .column("TIME", change -> time(change.getTimestamp()))
        .column("TABLE", change -> qualified(change.getDatabase(), change.getTable()))
        .column("VERSION", SchemaChange::getVersion)
        .column("OPERATION", SchemaChange::getOperation)
        .column("USER", SchemaChange::getUser)
        .column("CHANGE", SchemaChange::getKind)
        .column("NAME", SchemaChange::getName)
        .column("BEFORE", change -> change.getWithheld() ? "***" : change.getBefore())
        .column("AFTER", change -> change.getWithheld() ? "***" : change.getAfter());
  }

  static TextTable<?> layout(List<TableLayout> layouts) {
    return TextTable.of(layouts)
        .column("TABLE", layout -> qualified(layout.getDatabase(), layout.getTable()))
        .column("SIZE", layout -> size(layout.getTotalBytes()))
        .column("REMOVED", layout -> size(layout.getRemovedBytes()))
        .column("FILES", TableLayout::getNumFiles)
        .column("SMALL", TableLayout::getSmallFiles)
        .column("ROWS", TableLayout::getNumRows)
        .column("PARTITIONS", layout -> list(layout.getPartitionColumns()))
        .column("Z-ORDER", layout -> list(layout.getZorderColumns()))
        .column("CLUSTERING", layout -> list(layout.getClusteringColumns()))
        .column("LAST WRITE", layout -> time(layout.getLastWriteAt()))
        .column("LAST OPTIMIZE", layout -> time(layout.getLastOptimizeAt()))
        .column("LAST VACUUM", layout -> time(layout.getLastVacuumAt()));
  }

  static String health(Health health) {
    TextTable<?> table =
        TextTable.of(findings(health))
            .column("TABLE", TableFinding::table)
            .column("FINDING", row -> row.finding().getKind())
            .column("SCORE", row -> String.format(Locale.ROOT, "%.2f", row.finding().getScore()))
            .column("REASON", row -> row.finding().getReason())
            .code("SQL", row -> row.finding().getSql());
    return table.unlessEmpty()
        + "Tables with findings: %s of %s"
            .formatted(health.getTablesWithFindings(), health.getTablesChecked())
        + (health.getNotRefreshed() == null ? "" : "\n" + health.getNotRefreshed());
  }

  static TextTable<?> briefHealth(Health health) {
    return TextTable.of(findings(health))
        .column("NEEDS ATTENTION", TableFinding::table)
        .column("WHY", row -> row.finding().getReason());
  }

  private static List<TableFinding> findings(Health health) {
    List<TableFinding> rows = new ArrayList<>();
    for (TableHealth item : health.getItems()) {
      String table = qualified(item.getDatabase(), item.getTable());
      item.getFindings().forEach(finding -> rows.add(new TableFinding(table, finding)));
    }
    return rows;
  }

  private static String qualified(String database, String table) {
    return database + "." + table;
  }

  private static String join(TextTable<?>... tables) {
    return Stream.of(tables).map(TextTable::toString).collect(Collectors.joining("\n"));
  }
}
