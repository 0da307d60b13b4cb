package dev.tarn.oms.process;

import dev.tarn.contract.oms.OmsSchemaChange;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.rows.Packed;
import dev.tarn.oms.rows.Tasks;
import dev.tarn.oms.store.Position;
import dev.tarn.oms.store.RowOrigin;
import dev.tarn.oms.store.Schemas;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.types.StructType;

/**
 * Finds the changes of schema, partitioning, properties and protocol in {@code rawactions}, for the
 * service.
 */
record ChangeFeed(Store store, TableState raw) {
  private static final StructType COLUMNS =
      Schemas.select(
          OmsTable.RAW_ACTIONS,
          """
          puid, incarnation, commit_version, origin, line, ingest_version, metaData.schemaString,
          metaData.partitionColumns, metaData.configuration, protocol
          """);

  /**
   * {@code complete} is false if the rows lacked the earlier action that a new one is compared
   * with.
   */
  private record Found(List<OmsSchemaChange> changes, boolean complete) implements Serializable {}

  /** Sends the changes of the commits with ingest versions after the first, up to the second. */
  void send(long after, long through, Consumer<OmsSchemaChange> to) {
    // Look back ever further. The previous metadata is usually old, but some writers repeat it in
    // every commit, and then a full scan would be costly.
    for (long back = 1; ; back *= 32) {
      long since = Math.max(0, after - back);
      List<Found> parts = search(since, after, through);
      if (since == 0 || parts.stream().allMatch(Found::complete)) {
        parts.forEach(part -> part.changes().forEach(to));
        return;
      }
    }
  }

  private List<Found> search(long since, long after, long through) {
    Tasks.Input definitions =
        new Tasks.Input(
            raw.parquet(COLUMNS),
            raw.files(file -> file.mayHold(since + 1, through)),
            'd',
            (row, packer) ->
                isDefinition(row)
                        && row.number("ingest_version") > since
                        && row.number("ingest_version") <= through
                    ? packer.pack(
                        row,
                        row.number("incarnation"),
                        row.number("commit_version"),
                        row.number("line"))
                    : null);
    try (Tasks tasks = new Tasks(store.spark())) {
      return tasks.collect(tasks.sort(List.of(definitions)), rows -> List.of(compare(rows, after)));
    }
  }

  private static boolean isDefinition(Fields row) {
    return (row.get("metaData") != null || row.get("protocol") != null)
        && !row.string("origin").equals(RowOrigin.DETACHED.name());
  }

  private static Found compare(Iterator<Packed> rows, long after) {
    List<OmsSchemaChange> changes = new ArrayList<>();
    boolean complete = true;
    Map<String, Fields> earlier = new HashMap<>();
    String table = "";
    while (rows.hasNext()) {
      Fields row = rows.next().unpack(COLUMNS);
      String incarnation = row.string("puid") + row.number("incarnation");
      if (!incarnation.equals(table)) {
        table = incarnation;
        earlier.clear();
      }
      boolean counts =
          row.number("ingest_version") > after
              && row.number("commit_version") > 0
              && row.string("origin").equals(RowOrigin.COMMIT.name());
      for (String action : List.of("metaData", "protocol")) {
        Fields now = row.struct(action);
        Fields before = now == null ? null : earlier.put(action, now);
        if (now == null || !counts) {
          continue;
        }
        if (before == null) {
          complete = false;
        } else if (action.equals("protocol")) {
          Definition.compareProtocols(before, now, adding(row, changes));
        } else {
          Definition.compareMetadata(before, now, adding(row, changes));
        }
      }
    }
    return new Found(changes, complete);
  }

  private static Definition.Changes adding(Fields row, List<OmsSchemaChange> changes) {
    String puid = row.string("puid");
    Position at = Position.of(row);
    return (kind, name, before, after) -> {
      OmsSchemaChange last = changes.isEmpty() ? null : changes.get(changes.size() - 1);
      int position =
          last != null
                  && last.puid().equals(puid)
                  && at.equals(new Position(last.incarnation(), last.version()))
              ? last.position() + 1
              : 0;
      changes.add(
          new OmsSchemaChange(
              puid,
              at.incarnation(),
              at.version(),
              position,
              kind,
              CommitFeed.brief(name),
              CommitFeed.brief(before),
              CommitFeed.brief(after)));
    };
  }
}
