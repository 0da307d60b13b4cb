package dev.tarn.iceberg.testing;

import java.util.List;
import org.apache.spark.sql.Row;

/** Spark's changelog of a table, after one snapshot and up to another. */
public record Changelog(Lake lake, String table, long after, long upTo) {
  /**
   * Runs a query on the view "changes".
   *
   * @param arguments further ones of create_changelog_view, such as "net_changes => true"
   */
  public List<Row> query(String select, String... arguments) {
    lake.sql(
        "CALL %s.system.create_changelog_view(table => '%s', changelog_view => 'changes', options => map('start-snapshot-id', '%s', 'end-snapshot-id', '%s')%s)"
            .formatted(
                lake.catalogName,
                lake.name(table),
                after,
                upTo,
                arguments.length == 0 ? "" : ", " + String.join(", ", arguments)));
    return lake.sql(select);
  }

  /** Each change as its type, id and name. */
  public List<String> rows(String... arguments) {
    return query("SELECT _change_type, id, name FROM changes", arguments).stream()
        .map(row -> row.mkString(" "))
        .toList();
  }
}
