package dev.tarn.testing;

import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** Puts entries into a Hive database as other programs do, and as Spark would not. */
public record OddTables(Configuration metastore, String database) {
  /** Storage whose library the engine lacks. Its scheme is "unlinked". */
  public static final class Unlinked extends RawLocalFileSystem {
    @Override
    public void initialize(URI uri, Configuration conf) {
      throw new NoClassDefFoundError("com/example/StorageClient");
    }
  }

  /** Adds tables and views that are neither Iceberg's nor Delta's. */
  public OddTables addForeign() throws TException {
    add("unions", table -> column(table).setType("uniontype<int,string>"));
    add(
        "own_serde",
        table -> table.getSd().getSerdeInfo().setSerializationLib("com.example.SerDe"));
    add("insert_only", table -> table.putToParameters("transactional_properties", "insert_only"));
    add(
        "hive_view",
        table -> {
          column(table).setType("uniontype<int,string>");
          table.setTableType("VIRTUAL_VIEW");
          table.getSd().setLocation(null);
          table.getParameters().clear();
          table.setViewOriginalText("/* Presto View */");
        });
    addSparks("no_path", "parquet", "");
    addSparks("no_scheme", "parquet", "unknown://bucket/t");
    return addSparks("no_library", "parquet", "unlinked://bucket/t");
  }

  /** A table of Spark's, with a schema that Spark cannot parse. */
  public OddTables addSparks(String name, String provider, String path) throws TException {
    return add(
        name,
        table -> {
          table.putToParameters("spark.sql.sources.provider", provider);
          table.putToParameters("spark.sql.sources.schema", "{");
          table.getSd().getSerdeInfo().putToParameters("path", path);
        });
  }

  public OddTables addIceberg(String name, String metadataFile) throws TException {
    return add(
        name,
        table -> {
          table.putToParameters("table_type", "ICEBERG");
          table.putToParameters("metadata_location", metadataFile);
        });
  }

  private OddTables add(String name, Consumer<Table> oddness) throws TException {
    StorageDescriptor storage = new StorageDescriptor();
    storage.addToCols(new FieldSchema("id", "int", null));
    storage.setLocation("file:" + SharedSpark.folder(name));
    storage.setSerdeInfo(
        new SerDeInfo(name, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", new HashMap<>()));
    Table table = new Table();
    table.setDbName(database);
    table.setTableName(name);
    table.setTableType("EXTERNAL_TABLE");
    table.putToParameters("EXTERNAL", "TRUE");
    table.setPartitionKeys(new ArrayList<>());
    table.setSd(storage);
    oddness.accept(table);

    HiveMetaStoreClient client = new HiveMetaStoreClient(new HiveConf(metastore, OddTables.class));
    try {
      client.createTable(table);
    } finally {
      client.close();
    }
    return this;
  }

  private static FieldSchema column(Table table) {
    return table.getSd().getCols().get(0);
  }
}
