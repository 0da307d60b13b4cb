package dev.tarn.iceberg.lake;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.TableName;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A table as it was when it was loaded. */
public record LoadedTable(TableName name, TableOperations operations, TableMetadata metadata) {
  /** Empty for a format 1 table that was never given one. */
  public String uuid() {
    return requireNonNullElse(metadata.uuid(), "");
  }

  public FileIO io() {
    return operations.io();
  }

  public @Nullable Snapshot head() {
    return metadata.currentSnapshot();
  }

  public TableView view() {
    return new TableView(name, metadata, io(), operations.locationProvider());
  }

  /** Commits a change that was built on this metadata. */
  public void commit(TableMetadata updated) {
    if (!updated.changes().isEmpty()) {
      refreshIfOnHadoop();
      operations.commit(metadata, updated);
    }
  }

  // A Hadoop catalog checks only that the next version's file is absent. After a long stall it is,
  // having been cleaned up, and only a refresh tells.
  private void refreshIfOnHadoop() {
    try {
      if (operations instanceof HadoopTableOperations) {
        operations.refresh();
      }
    } catch (ValidationException e) {
      throw new CommitFailedException(e, "%s has moved on", name);
    }
  }
}
