package dev.tarn.e2e;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.SyncInput;
import dev.tarn.client.model.SyncStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/**
 * Tables that a Flink job upserts into, and their CoW tables of every method and kind of delete.
 */
final class FlinkTables {
  static final String SCHEMA = "streams";

  /** A CoW table after a sync, and the rows that it must show, with tabs between their values. */
  record Cow(ConversionResult result, List<String> rows) {
    String name() {
      return SCHEMA + "." + result.getCowTable();
    }
  }

  private record Source(Table table, String name, Changes changes) {}

  private final Path folder;
  private final CatalogOptions options;
  private final Catalog catalog;
  private final List<Source> sources;

  /** By CoW table, the delete file of each data file after the last sync. */
  private final Map<String, Map<String, String>> deleteFiles = new HashMap<>();

  FlinkTables(Path folder, CatalogOptions options) {
    this.folder = folder;
    this.options = options;
    catalog = options.open();
    ((SupportsNamespaces) catalog).createNamespace(Namespace.of(SCHEMA));
    sources = List.of(withUuidKey(), withCompositeKey(2), withCompositeKey(3));
  }

  /** Runs Flink on more changes, and syncs every CoW table. */
  List<Cow> nextRound(TarnProcess tarn) throws Exception {
    upsert();
    List<Cow> cows = new ArrayList<>();
    for (Method method : List.of(Method.REGISTER, Method.MIRROR)) {
      for (Deletes deletes : List.of(Deletes.REWRITE, Deletes.POSITIONS, Deletes.VECTORS)) {
        cows.addAll(sync(tarn, method, deletes));
      }
    }
    cows.forEach(this::checkDeleteFiles);
    return cows;
  }

  private void upsert() throws IOException {
    List<String> arguments = new ArrayList<>();
    arguments.add(Files.writeString(folder.resolve("catalog"), options.properties("")).toString());
    arguments.add(String.valueOf(Changes.PER_CHECKPOINT));
    for (Source source : sources) {
      Path file = folder.resolve(SCHEMA + "." + source.name());
      arguments.add(Files.write(file, source.changes().nextRound()).toString());
    }
    Command.run(Map.of(), Neighbours.flink("UpsertJob", arguments)).expect(0);
    for (Source source : sources) {
      source.table().refresh();
      assertThat(source.table().currentSnapshot().summary())
          .doesNotContainEntry("total-equality-deletes", "0")
          .doesNotContainEntry("total-position-deletes", "0");
    }
  }

  private List<Cow> sync(TarnProcess tarn, Method method, Deletes deletes) throws Exception {
    // These files lose many rows, and at the default share few would keep a delete file.
    ConversionRequest request =
        new ConversionRequest()
            .method(method)
            .deletes(deletes)
            .rewriteAbove(0.6)
            .verify(deletes == Deletes.REWRITE)
            .maxAttempts(1);
    Map<String, List<String>> rows = new HashMap<>();
    for (Source source : sources) {
      if (deletes != Deletes.POSITIONS || TableUtil.formatVersion(source.table()) == 2) {
        String cow = (source.name() + "_" + method + "_" + deletes).toLowerCase(Locale.ROOT);
        request.addSyncsItem(
            new SyncInput().catalog("lake").schema(SCHEMA).morTable(source.name()).cowTable(cow));
        rows.put(cow, List.copyOf(source.changes().rows()));
      }
    }
    List<ConversionResult> results = tarn.success(tarn.submit(request));
    assertThat(results)
        .hasSize(rows.size())
        .extracting(ConversionResult::getStatus, ConversionResult::getDeletes)
        .containsOnly(tuple(SyncStatus.SYNCED, deletes));
    return results.stream().map(result -> new Cow(result, rows.get(result.getCowTable()))).toList();
  }

  /** Makes sure that readers meet the kind of delete under test, and later ones that replace it. */
  private void checkDeleteFiles(Cow cow) {
    Deletes deletes = cow.result().getDeletes();
    Table table = catalog.loadTable(TableIdentifier.parse(cow.name()));
    Map<String, String> now = new HashMap<>();
    for (FileScanTask task : Lake.all(table.newScan().planFiles())) {
      assertThat(task.deletes()).hasSizeLessThan(2);
      for (DeleteFile file : task.deletes()) {
        assertThat(file.content()).isEqualTo(FileContent.POSITION_DELETES);
        assertThat(file.format())
            .isEqualTo(deletes == Deletes.VECTORS ? FileFormat.PUFFIN : FileFormat.PARQUET);
        now.put(task.file().location(), file.location());
      }
    }
    assertThat(now.isEmpty())
        .as("%s has no deletes", cow.name())
        .isEqualTo(deletes == Deletes.REWRITE);
    Map<String, String> before = deleteFiles.put(cow.name(), now);
    if (before != null && deletes != Deletes.REWRITE) {
      assertThat(before.keySet())
          .as("Files of %s with a new delete file", cow.name())
          .anyMatch(file -> now.containsKey(file) && !now.get(file).equals(before.get(file)));
    }
  }

  /** Iceberg's planner and Parquet's writer disagree on the order of uuids of different signs. */
  private Source withUuidKey() {
    Schema schema =
        new Schema(
            List.of(
                required(1, "id", Types.UUIDType.get()),
                optional(2, "note", Types.StringType.get())),
            Set.of(1));
    return create(
        "by_uuid",
        schema,
        PartitionSpec.unpartitioned(),
        2,
        new Changes(random -> new UUID(random.nextLong(), random.nextLong()).toString()));
  }

  /** The ranges are small, so that many keys differ in one column alone. */
  private Source withCompositeKey(int format) {
    Schema schema =
        new Schema(
            List.of(
                required(1, "region", Types.StringType.get()),
                required(2, "day", Types.DateType.get()),
                required(3, "number", Types.LongType.get()),
                optional(4, "note", Types.StringType.get())),
            Set.of(1, 2, 3));
    return create(
        "by_three_" + format,
        schema,
        PartitionSpec.builderFor(schema).identity("region").build(),
        format,
        new Changes(
            random ->
                "r%d\t2024-01-0%d\t%d"
                    .formatted(random.nextInt(3), random.nextInt(1, 10), random.nextInt(-50, 50))));
  }

  private Source create(
      String name, Schema schema, PartitionSpec spec, int format, Changes changes) {
    Map<String, String> properties =
        Map.of("write.upsert.enabled", "true", "format-version", String.valueOf(format));
    return new Source(
        catalog.createTable(TableIdentifier.of(SCHEMA, name), schema, spec, properties),
        name,
        changes);
  }
}
