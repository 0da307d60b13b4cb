package dev.tarn.spark;

import static scala.collection.JavaConverters.asScalaBuffer;
import static scala.collection.JavaConverters.mapAsScalaMap;
import static scala.collection.JavaConverters.seqAsJavaList;

import dev.tarn.oms.store.VersionedCalls;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.Format;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.streaming.DataStreamWriter;
import scala.Option;
import scala.Predef;
import scala.Tuple2;

/** Delta 3.3 on Scala 2.12. */
public final class Delta3 implements VersionedCalls {
  @Override
  public String deltaVersion() {
    return "3.3";
  }

  @Override
  public Metadata newTable(
      String schema, List<String> partitionColumns, Map<String, String> properties) {
    return new Metadata(
        UUID.randomUUID().toString(),
        null,
        null,
        new Format("parquet", immutable(Map.of())),
        schema,
        asScalaBuffer(partitionColumns).toList(),
        immutable(properties),
        Option.apply(System.currentTimeMillis()));
  }

  @Override
  public DeltaOperations.Operation append() {
    return new DeltaOperations.Write(
        SaveMode.Append, Option.empty(), Option.empty(), Option.empty());
  }

  @Override
  public void commit(
      OptimisticTransaction txn, List<Action> actions, DeltaOperations.Operation operation) {
    txn.commit(asScalaBuffer(actions).toList(), operation);
  }

  @Override
  public List<SetTransaction> transactions(Snapshot snapshot) {
    return seqAsJavaList(snapshot.setTransactions());
  }

  @Override
  public Dataset<Row> read(Snapshot snapshot, List<AddFile> files) {
    return snapshot
        .deltaLog()
        .createDataFrame(snapshot, asScalaBuffer(files).toList(), false, Option.empty());
  }

  @Override
  public DataStreamWriter<Row> writeStream(Dataset<Row> rows, String checkpoint) {
    return rows.writeStream().option("checkpointLocation", checkpoint);
  }

  @Override
  public List<String> databases(ExternalCatalog catalog) {
    return seqAsJavaList(catalog.listDatabases());
  }

  private static scala.collection.immutable.Map<String, String> immutable(Map<String, String> map) {
    return mapAsScalaMap(map).toMap(Predef.<Tuple2<String, String>>$conforms());
  }
}
