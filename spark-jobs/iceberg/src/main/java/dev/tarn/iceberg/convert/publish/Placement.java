package dev.tarn.iceberg.convert.publish;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Where in the CoW table a new snapshot goes, and what else its commit changes. */
public interface Placement {
  /** Returns the table with the schema that the snapshot needs. */
  TableMetadata prepare(TableMetadata before);

  /** Returns the prepared table with the snapshot. */
  TableMetadata place(TableMetadata prepared, Snapshot snapshot);

  /** The tag that the snapshot is made for, or null if it goes on main. */
  @Nullable String tag();
}
