package dev.tarn.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.spark.source.HasIcebergCatalog;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;

/** A schema that holds sample tables. */
record SampleSchema(Catalog catalog, Namespace schema) {
  private static final String SAMPLE = "tarn.sample";

  /** Drops the earlier samples of these names and their CoW tables, and nothing else. */
  static SampleSchema cleared(
      SparkSession spark, String catalogName, String schemaName, String... tables) {
    CatalogPlugin plugin = spark.sessionState().catalogManager().catalog(catalogName);
    spark.sql("CREATE NAMESPACE IF NOT EXISTS " + catalogName + "." + schemaName);
    SampleSchema samples =
        new SampleSchema(
            ((HasIcebergCatalog) plugin).icebergCatalog(),
            Namespace.of(schemaName.split("\\.", -1)));
    samples.clear(List.of(tables));
    return samples;
  }

  private void clear(List<String> names) {
    List<TableIdentifier> samples = new ArrayList<>();
    List<TableIdentifier> converted = new ArrayList<>();
    for (TableIdentifier name : catalog.listTables(schema)) {
      catalog.invalidateTable(name);
      Map<String, String> properties = catalog.loadTable(name).properties();
      if (names.contains(name.name())) {
        if (!properties.containsKey(SAMPLE)) {
          throw new IllegalStateException(
              "Cannot make sample tables: " + name + " exists and is not a sample");
        }
        samples.add(name);
      } else if (names.contains(properties.getOrDefault("tarn.source-table", ""))
          && schema.toString().equals(properties.get("tarn.source-schema"))) {
        converted.add(name);
      }
    }
    converted.forEach(name -> catalog.dropTable(name, true));
    samples.forEach(name -> catalog.dropTable(name, true));
  }

  Catalog.TableBuilder mergeOnRead(String name, Schema columns, int formatVersion) {
    return table(name, columns)
        .withProperty(TableProperties.FORMAT_VERSION, String.valueOf(formatVersion))
        .withProperty(TableProperties.DELETE_MODE, "merge-on-read")
        .withProperty(TableProperties.UPDATE_MODE, "merge-on-read")
        .withProperty(TableProperties.MERGE_MODE, "merge-on-read");
  }

  Catalog.TableBuilder table(String name, Schema columns) {
    return catalog
        .buildTable(TableIdentifier.of(schema, name), columns)
        .withProperty(SAMPLE, "true");
  }

  static List<Record> rows(long from, long to, LongFunction<Record> row) {
    return LongStream.range(from, to).mapToObj(row).toList();
  }
}
