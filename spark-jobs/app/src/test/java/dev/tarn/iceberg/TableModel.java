package dev.tarn.iceberg;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.cow.SyncStep;
import dev.tarn.samples.TableWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.statistics.Statistics;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A real source with a CoW table of each method, beside a map of the rows that it should hold.
 * After every step the source must match the map, and each CoW table its last published sync.
 */
final class TableModel {
  enum Action {
    APPEND(12),
    UPSERT(6),
    DELETE_BY_KEY(8),
    DELETE_BY_POSITION(10),
    EVOLVE_SCHEMA(5),
    EVOLVE_SPEC(3),
    UPGRADE_FORMAT(2),
    ROLL_BACK(3),
    RECREATE(1),
    COMPACT(3),
    REWRITE_MANIFESTS(2),
    EXPIRE(6),
    REMOVE_ORPHANS(4),
    WRITE_TO_COW(2),
    PURGE_COW(1),
    SYNC(18),
    CRASH(10);

    final int weight;

    Action(int weight) {
      this.weight = weight;
    }
  }

  /** The choice picks the action's details. */
  record Step(Action action, int choice) {}

  private static final List<SyncStep> STEPS = List.of(SyncStep.values());

  private final Lake lake = new Lake();
  private final Source source = lake.create("t");
  private final Map<Long, Map<Long, String>> rowsBySnapshot = new HashMap<>();
  private final Map<Method, List<String>> published = new EnumMap<>(Method.class);
  private TreeMap<Long, String> rows = new TreeMap<>();
  private long nextId;

  void play(Step step) {
    Statistics.label("steps").collect(step.action());
    int choice = step.choice();
    Method method = choice % 3 == 0 ? CDC : REGISTER;
    switch (step.action()) {
      case APPEND -> write(List.of(newId(), newId(), newId()), false);
      case UPSERT -> write(List.of(anyId(choice)), true);
      case DELETE_BY_KEY -> source.deleteByKey(remove(choice));
      case DELETE_BY_POSITION -> source.deleteByPosition(remove(choice));
      case EVOLVE_SCHEMA -> evolveSchema(choice);
      case EVOLVE_SPEC -> evolveSpec(choice);
      case UPGRADE_FORMAT -> source.table().updateProperties().set("format-version", "3").commit();
      case ROLL_BACK -> rollBack(choice);
      case RECREATE -> recreate();
      case COMPACT -> source.compact();
      case REWRITE_MANIFESTS -> rewriteManifests();
      case EXPIRE -> source.expire();
      case REMOVE_ORPHANS -> removeOrphans();
      case WRITE_TO_COW -> writeToCow(method);
      case PURGE_COW -> purge(method);
      case SYNC -> sync(method, choice / 3, null);
      case CRASH -> sync(method, choice / 3, STEPS.get(choice / 99 % STEPS.size()));
    }
    check(step.toString());
  }

  /** With nothing retained, a last sync must leave no more than its own pin. */
  void settle() {
    for (Method method : Method.values()) {
      sync(method, 0, null);
      assertThat(lake.load(cowName(method)).snapshots()).hasSize(1);
    }
    source.expire();
    removeOrphans();
    check("the last syncs");
    assertThat(source.pins()).hasSizeLessThanOrEqualTo(1);
  }

  private void check(String after) {
    Table table = source.table();
    assertThat(Contents.idsAndNames(table)).as("the source after %s", after).isEqualTo(rows);
    if (table.currentSnapshot() != null) {
      rowsBySnapshot.put(table.currentSnapshot().snapshotId(), new TreeMap<>(rows));
    }
    published.forEach(
        (method, expected) ->
            assertThat(Contents.rows(lake.load(cowName(method))))
                .as("the %s table after %s", method, after)
                .isEqualTo(expected));
  }

  private void sync(Method method, int choice, SyncStep crashAfter) {
    String[] flags = {
      "--cow_table=" + cowName(method),
      "--retain=" + (choice % 3 == 2 ? "24h" : "0s"),
      "--compact_source=" + (method == REGISTER && choice % 4 == 1),
      "--merge_small_files=" + (method == REGISTER && choice % 5 == 1)
    };
    Set<SyncStep> reached = new HashSet<>();
    try {
      ConversionResult result =
          source.syncInSteps(
              method,
              step -> {
                reached.add(step);
                if (step == crashAfter) {
                  throw new Crash();
                }
              },
              flags);
      assertThat(result.status()).as("%s", result).isIn(SYNCED, UP_TO_DATE);
      assertThat(String.valueOf(result.message())).doesNotContain("not trimmed");
      Snapshot head = source.table().currentSnapshot();
      assertThat(result.sourceSnapshotId())
          .isEqualTo(head == null ? null : String.valueOf(head.snapshotId()));
      assertThat(result.rowCount()).isEqualTo(rows.size());
      Statistics.label("syncs").collect(method, result.status());
    } catch (Crash crash) {
      Statistics.label("syncs").collect(method, "died after " + crashAfter);
    }
    if (reached.contains(SyncStep.PUBLISHED) || reached.contains(SyncStep.TRIMMED)) {
      Table cow = lake.load(cowName(method));
      assertThat(cow.currentSnapshot().deleteManifests(cow.io())).isEmpty();
      published.put(method, Contents.rows(source.table()));
      if (method == REGISTER) {
        assertThat(Contents.lineage(cow)).containsAll(Contents.lineage(source.table()));
      }
    }
  }

  private void write(List<Long> ids, boolean upsert) {
    Table table = source.table();
    TableWriter writer = new TableWriter(table);
    List<Record> records = new ArrayList<>();
    for (long id : ids) {
      rows.put(id, "v" + newId());
      Record record = writer.row(id, rows.get(id));
      for (int i = 2; i < record.size(); i++) {
        boolean wide = table.schema().columns().get(i).type().equals(Types.LongType.get());
        record.set(i, wide ? (Object) (id % 2) : (Object) (int) (id % 2));
      }
      records.add(record);
    }
    if (upsert) {
      writer.upsert("id", records);
    } else {
      writer.append(records);
    }
  }

  private long newId() {
    return nextId++;
  }

  private long anyId(int choice) {
    return rows.isEmpty() ? newId() : List.copyOf(rows.keySet()).get(choice % rows.size());
  }

  private long remove(int choice) {
    long id = anyId(choice);
    rows.remove(id);
    return id;
  }

  /** Adds, drops, renames or widens one of two spare columns. */
  private void evolveSchema(int choice) {
    Table table = source.table();
    String column = choice % 2 == 0 ? "a" : "b";
    String other = choice % 2 == 0 ? "b" : "a";
    UpdateSchema update = table.updateSchema();
    if (table.schema().findField(column) == null) {
      update.addColumn(column, Types.IntegerType.get());
    } else if (choice % 3 == 0) {
      update.deleteColumn(column);
    } else if (choice % 3 == 1 && table.schema().findField(other) == null) {
      update.renameColumn(column, other);
    } else {
      update.updateColumn(column, Types.LongType.get());
    }
    update.commit();
  }

  private void evolveSpec(int choice) {
    Table table = source.table();
    UpdatePartitionSpec update = table.updateSpec();
    if (table.spec().isPartitioned()) {
      update.removeField(table.spec().fields().get(0).name());
    } else {
      update.addField(
          choice % 2 == 0 ? Expressions.bucket("id", 2) : Expressions.truncate("id", 16));
    }
    update.commit();
  }

  private void rollBack(int choice) {
    Table table = source.table();
    List<Long> ancestors = SnapshotUtil.currentAncestorIds(table);
    if (ancestors.size() > 1) {
      long target = ancestors.get(1 + choice % Math.min(3, ancestors.size() - 1));
      if (rowsBySnapshot.containsKey(target)) {
        table.manageSnapshots().rollbackTo(target).commit();
        rows = new TreeMap<>(rowsBySnapshot.get(target));
      }
    }
  }

  private void recreate() {
    lake.catalog.dropTable(lake.identifier("t"), true);
    lake.create("t");
    rows.clear();
    // The purge took the files that the REGISTER table lists.
    published.remove(REGISTER);
  }

  private void rewriteManifests() {
    if (source.table().currentSnapshot() != null) {
      source.table().rewriteManifests().clusterBy(file -> 0).commit();
    }
  }

  /** What remove_orphan_files does with no age limit, without its second of Spark planning. */
  private void removeOrphans() {
    Table table = source.table();
    Set<String> reachable = Contents.reachable(table);
    for (Path file : Contents.onDisk(table)) {
      if (!file.toString().endsWith(".metadata.json") && !reachable.contains("file:" + file)) {
        table.io().deleteFile("file:" + file);
      }
    }
  }

  private void writeToCow(Method method) {
    if (published.remove(method) != null) {
      new Source(lake, cowName(method)).append(-2, 0).deleteByPosition(anyId(0));
    }
  }

  private void purge(Method method) {
    lake.catalog.dropTable(lake.identifier(cowName(method)), true);
    published.remove(method);
  }

  private static String cowName(Method method) {
    return "t_" + method;
  }
}
