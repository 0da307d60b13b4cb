package dev.tarn.iceberg.convert.tags;

import dev.tarn.iceberg.convert.cow.CopiedTags;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.publish.Placement;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Adds a snapshot that only tags name. The table's current schema and spec stay.
 *
 * @param schema the columns that the tag shows
 */
public record OffMain(CowTable base, String tag, Schema schema) implements Placement {
  @Override
  public TableMetadata prepare(TableMetadata before) {
    return TableMetadata.buildFrom(before).addSchema(schema).build();
  }

  @Override
  public TableMetadata place(TableMetadata prepared, Snapshot snapshot) {
    TableMetadata added = TableMetadata.buildFrom(prepared).addSnapshot(snapshot).build();
    // Other tags may name the same snapshot of the source.
    return TagPlan.apply(
        base, CopiedTags.change(added, Map.of(tag, snapshot.snapshotId()), Set.of()));
  }
}
