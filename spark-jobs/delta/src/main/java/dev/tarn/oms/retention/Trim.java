package dev.tarn.oms.retention;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.input_file_name;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.when;

import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.rows.ParquetTable;
import dev.tarn.oms.rows.Tasks;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Position;
import dev.tarn.oms.store.RowOrigin;
import dev.tarn.oms.store.Schemas;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.types.StructType;

/**
 * Removes the rows before each table's cut (see {@link HistoryCuts}). The table's state at that
 * point stays, so that process can go on, and can rebuild the other tables from {@code rawactions}.
 */
final class Trim {
  /**
   * Each table's {@link History#anchor}. "blank" means that the anchor has itself expired: it keeps
   * its size figures, but loses its user, operation and parameters.
   */
  private static final StructType ANCHORS =
      StructType.fromDDL(
          "puid STRING, anchor_incarnation INT, anchor_version BIGINT, blank BOOLEAN");

  private static final Column BEFORE =
      expr(
          "incarnation < anchor_incarnation OR (incarnation = anchor_incarnation AND commit_version < anchor_version)");
  private static final Column BLANK =
      expr("blank AND incarnation = anchor_incarnation AND commit_version = anchor_version");
  private static final String[] ACTION = {"puid", "incarnation", "commit_version", "line"};

  private final Store store;
  private final Dataset<Row> anchors;

  Trim(Store store, List<History> tables, Map<String, Position> cuts) {
    this.store = store;
    Map<String, History> known =
        tables.stream().collect(Collectors.toMap(History::puid, table -> table));
    List<Row> rows = new ArrayList<>();
    cuts.forEach(
        (puid, cut) -> {
          History table = known.get(puid);
          // With no processed commit to anchor it, a table can lose only whole incarnations.
          Position anchor = table == null ? new Position(cut.incarnation(), 0) : table.anchor(cut);
          rows.add(
              RowFactory.create(
                  puid,
                  anchor.incarnation(),
                  anchor.version(),
                  table != null && anchor.isBefore(cut)));
        });
    this.anchors = broadcast(store.spark().createDataFrame(rows, ANCHORS));
  }

  void run() {
    // Also where the store has since changed to a view.
    if (store.table(OmsTable.ACTION_SNAPSHOTS).exists()) {
      trim(OmsTable.ACTION_SNAPSHOTS, this::anchored, BEFORE, Map.of());
    }
    trim(
        OmsTable.FILE_LIFETIMES,
        this::anchored,
        expr(
            "incarnation < anchor_incarnation OR (incarnation = anchor_incarnation AND removed_version <= anchor_version)"),
        Map.of());
    trimActions();
    trim(
        OmsTable.COMMIT_INFO_SNAPSHOTS,
        this::anchored,
        BEFORE,
        blanking(StructType.fromDDL(Schemas.HISTORY).fieldNames()));
  }

  private void trimActions() {
    Dataset<Row> inEffect = inEffect().withColumn("holds", lit(true));
    Map<String, Edit> edits = blanking("commitInfo", "remove", "cdc", "txn", "unknown_action");
    edits.put(
        "origin",
        new Edit(
            BEFORE.and(col("origin").notEqual(RowOrigin.RETAINED.name())),
            lit(RowOrigin.RETAINED.name())));
    trim(
        OmsTable.RAW_ACTIONS,
        rows -> anchored(rows).join(inEffect, ACTION, "left"),
        BEFORE.and(col("holds").isNull().or(col("origin").equalTo(RowOrigin.DETACHED.name()))),
        edits);
  }

  /**
   * The actions before an anchor that are still in effect at it: the adds of its live files, and
   * the last metadata, protocol and metadata of each domain.
   */
  private Dataset<Row> inEffect() {
    Dataset<Row> files =
        anchored(store.table(OmsTable.FILE_LIFETIMES).now().query())
            .where("incarnation = anchor_incarnation AND added_version < anchor_version")
            .selectExpr(
                "puid", "incarnation", "added_version AS commit_version", "added_line AS line");
    Dataset<Row> definitions =
        anchored(store.table(OmsTable.RAW_ACTIONS).now().query())
            .where(
                "incarnation = anchor_incarnation AND commit_version < anchor_version AND origin != 'DETACHED'")
            .withColumn(
                "part",
                expr(
                    "CASE WHEN metaData IS NOT NULL THEN 'metaData' WHEN protocol IS NOT NULL THEN 'protocol' ELSE concat('domain ', domainMetadata.domain) END"))
            .where("part IS NOT NULL")
            .groupBy("puid", "incarnation", "part")
            .agg(expr("max(struct(commit_version, line)) AS last"))
            .select("puid", "incarnation", "last.*");
    return files.unionByName(definitions).distinct();
  }

  private Dataset<Row> anchored(Dataset<Row> rows) {
    return rows.join(anchors, new String[] {"puid"}, "left");
  }

  /** A column's new value, and in which rows. */
  private record Edit(Column where, Column value) {
    Column applyTo(String name) {
      return when(where, value).otherwise(col(name)).as(name);
    }
  }

  private static Map<String, Edit> blanking(String... columns) {
    return Arrays.stream(columns)
        .collect(
            Collectors.toMap(
                name -> name, name -> new Edit(BLANK.and(col(name).isNotNull()), lit(null))));
  }

  /**
   * Rewrites only the files that have a row to drop or to edit, or may hide one behind a deletion
   * vector.
   */
  private void trim(
      OmsTable table, UnaryOperator<Dataset<Row>> join, Column drop, Map<String, Edit> edits) {
    Change.retrying(() -> trimOnce(table, join, drop, edits));
  }

  private void trimOnce(
      OmsTable table, UnaryOperator<Dataset<Row>> join, Column drop, Map<String, Edit> edits) {
    TableState state = store.table(table).now();
    Set<String> names =
        join
            .apply(state.query().withColumn("holder", input_file_name()))
            .where(edits.values().stream().map(Edit::where).reduce(drop, Column::or))
            .select("holder")
            .distinct()
            .collectAsList()
            .stream()
            .map(row -> FilenameUtils.getName(row.getString(0)))
            .collect(Collectors.toSet());
    List<AddFile> old =
        state.files().stream()
            .filter(
                file ->
                    file.deletionVector() != null
                        || names.contains(FilenameUtils.getName(file.path())))
            .toList();
    if (!old.isEmpty()) {
      Dataset<Row> kept = join.apply(state.query(old)).where(not(drop.eqNullSafe(true)));
      replace(table, old, write(state.target(), kept, edits));
    }
  }

  private List<AddFile> write(ParquetTable target, Dataset<Row> rows, Map<String, Edit> edits) {
    Column[] columns =
        Arrays.stream(target.columns().fieldNames())
            .map(name -> edits.containsKey(name) ? edits.get(name).applyTo(name) : col(name))
            .toArray(Column[]::new);
    try (Tasks tasks = new Tasks(store.spark())) {
      return tasks.collect(
          rows.select(columns).queryExecution().toRdd().toJavaRDD(), target::write);
    }
  }

  // Commits on top of the newest version, since a continuous job commits more often than a large
  // rewrite can finish.
  private void replace(OmsTable table, List<AddFile> old, List<AddFile> fresh) {
    boolean done =
        Change.untilDone(
            () -> {
              TableState now = store.table(table).now();
              Set<String> live =
                  now.files().stream().map(Trim::identity).collect(Collectors.toSet());
              if (!old.stream().map(Trim::identity).allMatch(live::contains)) {
                return false;
              }
              now.change().trim(old, fresh).commit(now.watermark());
              return true;
            });
    if (!done) {
      throw new ConcurrentModificationException(
          "Another job rewrote files of " + store.name(table));
    }
  }

  private static String identity(AddFile file) {
    return file.path() + file.deletionVector();
  }
}
