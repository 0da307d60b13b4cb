package dev.tarn.e2e;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.SyncInput;
import dev.tarn.client.model.SyncStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Flink writes the sources, and PyIceberg and ClickHouse read the CoW tables, on S3 and Glue. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Neighbours.TOOLS, matches = ".+")
class FlinkAndReadersIT {
  private static final String SCHEMA = "streams";

  /** What {@link Lake#create} leaves. */
  private static final List<String> LAKE_ROWS =
      IntStream.range(0, 30)
          .filter(id -> id < 1 || id > 3)
          .mapToObj(id -> id + "\trow " + id)
          .toList();

  @TempDir static Path folder;
  private static Neighbours neighbours;
  private static TarnProcess tarn;
  private static String s3;
  private static CatalogOptions options;
  private static Catalog catalog;
  private static Lake lake;

  private record Source(TableIdentifier name, Changes changes) {}

  @BeforeAll
  static void start() throws Exception {
    neighbours = new Neighbours(folder.resolve("neighbours"));
    s3 = neighbours.s3();
    options = CatalogOptions.glue(s3, neighbours.glue());
    tarn = new TarnProcess(folder.resolve("home")).sparkDefaults(options.sparkConf("lake"));
    tarn.settings("tarn.engines.local.allowed-roots: ['s3://other/']").start();
    lake = new Lake(tarn.home.resolve("spark-defaults.conf"));
    catalog = options.open();
    ((SupportsNamespaces) catalog).createNamespace(Namespace.of(SCHEMA));
  }

  @AfterAll
  static void stop() throws Exception {
    try (Neighbours servers = neighbours) {
      tarn.close();
    }
  }

  @Test
  void otherReadersSeeTheRowsThatAnUpsertJobLeftAfterEachRound() throws Exception {
    List<Source> sources = List.of(withUuidKey(), withCompositeKey());

    for (int round = 1; round <= 2; round++) {
      upsert(sources);

      for (Source source : sources) {
        Table written = catalog.loadTable(source.name());
        assertThat(written.snapshots()).hasSizeGreaterThanOrEqualTo(2 * round);
        assertThat(written.currentSnapshot().summary())
            .doesNotContainEntry("total-equality-deletes", "0")
            .doesNotContainEntry("total-position-deletes", "0");
        for (Method method : List.of(Method.REGISTER, Method.MIRROR)) {
          String table = source.name().name();
          String cow = table + "_" + method.name().toLowerCase(Locale.ROOT);

          ConversionResult result = convert(sync(table).cowTable(cow), method);

          for (OutsideReader reader : OutsideReader.values()) {
            assertReads(reader, result, source.changes().rows());
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "MIRROR"})
  void otherReadersSeeTheRowsOfAFormat3Table(Method method) throws Exception {
    String table = "vectors_" + method.name().toLowerCase(Locale.ROOT);
    lake.create(SCHEMA, table, Lake.Delete.VECTOR);

    ConversionResult result = convert(sync(table), method);

    for (OutsideReader reader : OutsideReader.values()) {
      assertReads(reader, result, LAKE_ROWS);
    }
  }

  @Test
  void inAnotherBucketThanTheSourcesClickHouseReadsOnlyAMirror() throws Exception {
    neighbours.createBucket("other");
    lake.create(SCHEMA, "far", Lake.Delete.EQUALITY);

    ConversionResult register =
        convert(sync("far").cowTable("far_r").cowLocation("s3://other/r"), Method.REGISTER);
    ConversionResult mirror =
        convert(sync("far").cowTable("far_m").cowLocation("s3://other/m"), Method.MIRROR);

    assertReads(OutsideReader.PYICEBERG, register, LAKE_ROWS);
    assertReads(OutsideReader.PYICEBERG, mirror, LAKE_ROWS);
    assertReads(OutsideReader.CLICKHOUSE, mirror, LAKE_ROWS);
    assertThat(OutsideReader.CLICKHOUSE.read(s3, register.getMetadataLocation()).err())
        .contains("404", "in bucket 'other'");
  }

  /** Iceberg's planner and Parquet's writer disagree on the order of uuids of different signs. */
  private static Source withUuidKey() {
    Schema schema =
        new Schema(
            List.of(
                required(1, "id", Types.UUIDType.get()),
                optional(2, "note", Types.StringType.get())),
            Set.of(1));
    return new Source(
        create("by_uuid", schema, PartitionSpec.unpartitioned()),
        new Changes(random -> new UUID(random.nextLong(), random.nextLong()).toString()));
  }

  /** The ranges are small, so that many keys differ in one column alone. */
  private static Source withCompositeKey() {
    Schema schema =
        new Schema(
            List.of(
                required(1, "region", Types.StringType.get()),
                required(2, "day", Types.DateType.get()),
                required(3, "number", Types.LongType.get()),
                optional(4, "note", Types.StringType.get())),
            Set.of(1, 2, 3));
    return new Source(
        create("by_three", schema, PartitionSpec.builderFor(schema).identity("region").build()),
        new Changes(
            random ->
                "r%d\t2024-01-0%d\t%d"
                    .formatted(random.nextInt(3), random.nextInt(1, 10), random.nextInt(-50, 50))));
  }

  private static TableIdentifier create(String table, Schema schema, PartitionSpec spec) {
    TableIdentifier name = TableIdentifier.of(SCHEMA, table);
    catalog.createTable(name, schema, spec, Map.of("write.upsert.enabled", "true"));
    return name;
  }

  private static void upsert(List<Source> sources) throws Exception {
    List<String> arguments = new ArrayList<>();
    arguments.add(Files.writeString(folder.resolve("catalog"), options.properties("")).toString());
    arguments.add(String.valueOf(Changes.PER_CHECKPOINT));
    for (Source source : sources) {
      Path file = folder.resolve(source.name().toString());
      arguments.add(Files.write(file, source.changes().nextRound()).toString());
    }
    Neighbours.flink(arguments);
  }

  private static SyncInput sync(String table) {
    return new SyncInput().catalog("lake").schema(SCHEMA).morTable(table);
  }

  private static ConversionResult convert(SyncInput sync, Method method) throws Exception {
    ConversionRequest request = new ConversionRequest().addSyncsItem(sync).method(method);
    ConversionResult result = tarn.success(tarn.submit(request.verify(true).maxAttempts(1))).get(0);
    assertThat(result.getStatus()).isEqualTo(SyncStatus.SYNCED);
    return result;
  }

  private static void assertReads(
      OutsideReader reader, ConversionResult result, Collection<String> rows) throws Exception {
    assertThat(reader.read(s3, result.getMetadataLocation()).expect(0).lines())
        .as("%s reads %s", reader, result.getMetadataLocation())
        .containsExactlyInAnyOrderElementsOf(rows);
  }
}
