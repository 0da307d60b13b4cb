package dev.tarn.iceberg.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.iceberg.testing.Changelog;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import net.jqwik.api.statistics.Statistics;
import org.apache.iceberg.ChangelogOperation;
import org.apache.iceberg.ChangelogScanTask;
import org.apache.iceberg.ContentScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.spark.sql.Row;

/**
 * The rows that each snapshot of one CoW table should have. Between any two, the changelog must be
 * their difference, or fail. It may fail only across a trimmed snapshot, a delete file or a break.
 *
 * <p>Iceberg's scan is checked for every pair. Spark's procedure is slow, so it runs after only
 * -Dtarn.changelogs percent of the syncs.
 */
final class ChangeModel {
  private static final int PERCENT_IN_SPARK = Integer.getInteger("tarn.changelogs", 20);
  private static final Set<TypeID> NOT_IN_SPARK = Set.of(TypeID.TIME, TypeID.TIMESTAMP_NANO);
  private static final Set<TypeID> BYTES = Set.of(TypeID.BINARY, TypeID.FIXED);
  private static final Set<TypeID> PRINTED_ALIKE =
      Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.STRING);

  /** Each row has its values by field id. */
  private record State(long snapshotId, String sourceUuid, List<Map<Integer, Object>> rows) {}

  private final Lake lake;
  private final String name;
  private final List<State> states = new ArrayList<>();
  private boolean mayBreak;

  ChangeModel(Lake lake, String name) {
    this.lake = lake;
    this.name = name;
  }

  /** Lets the next sync start a history that does not continue the table's. */
  void allowBreak() {
    mayBreak = true;
  }

  /** Notes that the table's current snapshot has these rows of the source, and checks it. */
  void published(Table source, Collection<Record> rows, Random choice) {
    Table cow = lake.load(name);
    State now =
        new State(
            cow.currentSnapshot().snapshotId(),
            source.uuid().toString(),
            rows.stream().map(row -> valuesOf(row, cow.schema())).toList());
    if (!states.isEmpty()) {
      long last = states.get(states.size() - 1).snapshotId();
      if (last == now.snapshotId()) {
        return;
      }
      // A tag can keep a snapshot whose child was trimmed.
      if (!mayBreak && cow.snapshot(last) != null && cow.refs().size() == 1) {
        assertThat(SnapshotUtil.currentAncestorIds(cow)).as("%s", name).contains(last);
      }
    }
    mayBreak = false;
    states.forEach(earlier -> checkScan(cow, earlier, now));
    states.add(now);
    if (choice.nextInt(100) < PERCENT_IN_SPARK && !hasAny(cow, NOT_IN_SPARK)) {
      checkAnyPairInSpark(cow, choice);
    }
  }

  private void checkScan(Table cow, State from, State to) {
    Map<String, Integer> changes = new HashMap<>();
    try {
      for (ChangelogScanTask task :
          Contents.list(
              cow.newIncrementalChangelogScan()
                  .fromSnapshotExclusive(from.snapshotId())
                  .toSnapshot(to.snapshotId())
                  .planFiles())) {
        for (Record row : read(cow, (ContentScanTask<?>) task)) {
          count(
              changes,
              text(valuesOf(row, cow.schema()), cow.schema(), ChangeModel::exactly),
              task.operation() == ChangelogOperation.INSERT);
        }
      }
    } catch (IllegalArgumentException | UnsupportedOperationException | NotFoundException e) {
      assertThat(mustAnswer(cow, from, to)).as("%s refuses with %s", name, e).isFalse();
      Statistics.label("changelogs").collect("scan", e.getClass().getSimpleName());
      return;
    }
    assertThat(changes)
        .as("the changes of %s after %s in %s", name, from.snapshotId(), cow.snapshots())
        .isEqualTo(difference(from, to, cow.schema(), ChangeModel::exactly));
    Statistics.label("changelogs").collect("scan", "format " + TableUtil.formatVersion(cow));
  }

  private void checkAnyPairInSpark(Table cow, Random choice) {
    String sourceUuid = states.get(states.size() - 1).sourceUuid();
    List<List<State>> pairs = new ArrayList<>();
    for (int i = 0; i < states.size(); i++) {
      for (State from : states.subList(0, i)) {
        if (from.sourceUuid().equals(sourceUuid) && mustAnswer(cow, from, states.get(i))) {
          pairs.add(List.of(from, states.get(i)));
        }
      }
    }
    if (!pairs.isEmpty()) {
      List<State> pair = pairs.get(choice.nextInt(pairs.size()));
      checkInSpark(cow, pair.get(0), pair.get(1), choice.nextBoolean());
      Statistics.label("changelogs").collect("Spark", "format " + TableUtil.formatVersion(cow));
    }
  }

  private void checkInSpark(Table cow, State from, State to, boolean net) {
    List<Row> rows =
        new Changelog(lake, name, from.snapshotId(), to.snapshotId())
            .query("SELECT * FROM changes", "net_changes => " + net);
    Map<String, Integer> changes = new HashMap<>();
    List<String> commitsAndRows = new ArrayList<>();
    for (Row row : rows) {
      Map<Integer, Object> values = new HashMap<>();
      cow.schema().columns().forEach(field -> values.put(field.fieldId(), row.getAs(field.name())));
      String text = text(values, cow.schema(), ChangeModel::roughly);
      count(changes, text, "INSERT".equals(row.getAs("_change_type")));
      commitsAndRows.add(net ? text : row.getAs("_change_ordinal") + " " + text);
    }
    assertThat(changes)
        .as("Spark's changes of %s: %s", name, rows)
        .isEqualTo(difference(from, to, cow.schema(), ChangeModel::roughly));
    // Spark compares bytes by reference, so it takes no such row for an unchanged one.
    if (!hasAny(cow, BYTES)) {
      assertThat(commitsAndRows).as("unchanged rows of %s", name).doesNotHaveDuplicates();
    }
  }

  private static boolean mustAnswer(Table cow, State from, State to) {
    if (cow.snapshot(to.snapshotId()) == null || !from.sourceUuid().equals(to.sourceUuid())) {
      return false;
    }
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(to.snapshotId(), cow::snapshot)) {
      if (!"0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_DELETE_FILES_PROP))) {
        return false;
      }
      if (snapshot.snapshotId() == from.snapshotId()) {
        return true;
      }
    }
    return false;
  }

  /** A changelog has the table's current columns, whichever snapshots it spans. */
  private static Map<String, Integer> difference(
      State from, State to, Schema columns, BiFunction<NestedField, Object, String> show) {
    Map<String, Integer> changes = new HashMap<>();
    from.rows().forEach(row -> count(changes, text(row, columns, show), false));
    to.rows().forEach(row -> count(changes, text(row, columns, show), true));
    return changes;
  }

  private static void count(Map<String, Integer> changes, String row, boolean inserted) {
    changes.merge(row, inserted ? 1 : -1, (a, b) -> a + b == 0 ? null : a + b);
  }

  private static List<Record> read(Table cow, ContentScanTask<?> task) {
    return Contents.read(
        cow.io().newInputFile(task.file().location()),
        task.file().format(),
        cow.schema(),
        Map.of());
  }

  private static Map<Integer, Object> valuesOf(Record row, Schema columns) {
    Map<Integer, Object> values = new HashMap<>();
    columns.columns().forEach(field -> values.put(field.fieldId(), row.getField(field.name())));
    return values;
  }

  private static String text(
      Map<Integer, Object> row, Schema columns, BiFunction<NestedField, Object, String> show) {
    return columns.columns().stream()
        .map(field -> show.apply(field, row.get(field.fieldId())))
        .toList()
        .toString();
  }

  private static String exactly(NestedField field, Object value) {
    return field.name() + "=" + Contents.show(value);
  }

  /** Spark has other classes than Iceberg for most types. */
  private static String roughly(NestedField field, Object value) {
    return exactly(
        field, value == null || PRINTED_ALIKE.contains(field.type().typeId()) ? value : "any");
  }

  private static boolean hasAny(Table cow, Set<TypeID> types) {
    return cow.schema().columns().stream().anyMatch(field -> types.contains(field.type().typeId()));
  }
}
