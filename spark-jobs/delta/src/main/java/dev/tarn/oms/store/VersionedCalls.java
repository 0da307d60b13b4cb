package dev.tarn.oms.store;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.streaming.DataStreamWriter;

/**
 * The calls into Delta and Spark that differ by version, most of them because Scala 2.13 changed
 * what a Seq is. Each job jar brings one implementation.
 */
public interface VersionedCalls {
  static VersionedCalls get() {
    return DeltaVersion.CALLS;
  }

  /** The Delta that the calls are made for, such as 3.3. */
  String deltaVersion();

  Metadata newTable(String schema, List<String> partitionColumns, Map<String, String> properties);

  DeltaOperations.Operation append();

  void commit(OptimisticTransaction txn, List<Action> actions, DeltaOperations.Operation operation);

  /** Replays the log in a Spark job. */
  List<SetTransaction> transactions(Snapshot snapshot);

  Dataset<Row> read(Snapshot snapshot, List<AddFile> files);

  DataStreamWriter<Row> writeStream(Dataset<Row> rows, String checkpoint);

  List<String> databases(ExternalCatalog catalog);
}
