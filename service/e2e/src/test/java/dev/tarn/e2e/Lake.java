package dev.tarn.e2e;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.SyncInput;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** A catalog from outside Tarn: written and read by Iceberg's Java API, with no Spark. */
public final class Lake {
  static final int LIVE_ROWS = 27;

  enum Delete {
    POSITION,
    EQUALITY,
    VECTOR
  }

  final CatalogOptions options;

  private final Catalog catalog;

  /** Opens the catalog "lake" that a Spark properties file defines. */
  Lake(Path sparkProperties) {
    this(sparkProperties, "lake");
  }

  Lake(Path sparkProperties, String name) {
    String prefix = "spark.sql.catalog." + name + ".";
    Properties conf = new Properties();
    try (Reader reader = Files.newBufferedReader(sparkProperties)) {
      conf.load(reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> values = new HashMap<>();
    conf.stringPropertyNames().stream()
        .filter(key -> key.startsWith(prefix))
        .forEach(key -> values.put(key.substring(prefix.length()), conf.getProperty(key)));
    options = new CatalogOptions(values);
    catalog = CatalogUtil.buildIcebergCatalog(name, values, new Configuration());
  }

  public static ConversionRequest request(String schema, String... tables) {
    return new ConversionRequest()
        .syncs(
            Arrays.stream(tables)
                .map(table -> new SyncInput().catalog("lake").schema(schema).morTable(table))
                .toList());
  }

  Table createEmpty(String schema, String name, int format) {
    return catalog
        .buildTable(
            TableIdentifier.of(schema, name),
            new Schema(
                required(1, "id", Types.LongType.get()),
                optional(2, "note", Types.StringType.get())))
        .withProperty("format-version", String.valueOf(format))
        .withProperty("write.delete.mode", "merge-on-read")
        .create();
  }

  /** Three files of ten rows, of which the first loses three. */
  Table create(String schema, String name, Delete kind) {
    Table table = createEmpty(schema, name, kind == Delete.VECTOR ? 3 : 2);
    TableWriter writer = new TableWriter(table);
    append(table, 0);
    FileScanTask first = all(table.newScan().planFiles()).get(0);
    append(table, 10);
    append(table, 20);
    if (kind == Delete.EQUALITY) {
      writer.deleteByKey("id", List.of(1L, 2L, 3L));
    } else {
      writer.deleteAt(first, 1, 2, 3);
    }
    return table;
  }

  /** Commits a file of ten rows. */
  static void append(Table table, long firstId) {
    TableWriter writer = new TableWriter(table);
    writer.append(
        LongStream.range(firstId, firstId + 10)
            .mapToObj(id -> writer.row(id, "row " + id))
            .toList());
  }

  void createSchema(String name) {
    ((SupportsNamespaces) catalog).createNamespace(Namespace.of(name));
  }

  Table load(String schema, String name) {
    return catalog.loadTable(TableIdentifier.of(schema, name));
  }

  void drop(String schema, String name) {
    catalog.dropTable(TableIdentifier.of(schema, name), false);
  }

  void rename(String schema, String from, String to) {
    catalog.renameTable(TableIdentifier.of(schema, from), TableIdentifier.of(schema, to));
  }

  /** With all its tables. */
  void dropSchema(String name) {
    catalog.listTables(Namespace.of(name)).forEach(table -> catalog.dropTable(table, false));
    ((SupportsNamespaces) catalog).dropNamespace(Namespace.of(name));
  }

  boolean exists(String schema, String name) {
    return catalog.tableExists(TableIdentifier.of(schema, name));
  }

  void assertConverted(String schema, String source) {
    assertConverted(schema, source, source + "_cow");
  }

  void assertConverted(String schema, String source, String target) {
    Table cow = load(schema, target);
    assertThat(rows(cow))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(rows(load(schema, source)));
    assertThat(cow.currentSnapshot().deleteManifests(cow.io())).isEmpty();
  }

  public static List<String> rows(Table table) {
    return all(IcebergGenerics.read(table).build()).stream()
        .map(row -> row.getField("id") + " " + row.getField("note"))
        .toList();
  }

  public static List<String> dataFiles(Table table, Predicate<FileScanTask> which) {
    return all(table.newScan().planFiles()).stream()
        .filter(which)
        .map(task -> task.file().location())
        .toList();
  }

  public static <T> List<T> all(CloseableIterable<T> items) {
    try (items) {
      List<T> list = new ArrayList<>();
      items.forEach(list::add);
      return list;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
