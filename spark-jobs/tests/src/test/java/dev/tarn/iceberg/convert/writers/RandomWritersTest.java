package dev.tarn.iceberg.convert.writers;

import static dev.tarn.iceberg.convert.writers.RandomColumn.pick;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.Upkeep;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Varies what writers vary. Every table must convert, and wherever Spark reads the rows that were
 * written, it must read them from the CoW table too. {@code -Dtarn.writers} sets how many tables.
 */
class RandomWritersTest {
  private final Lake lake = new Lake();

  static LongStream seeds() {
    long first = Long.getLong("tarn.seed", 0);
    return LongStream.range(first, first + Long.getLong("tarn.writers", 8));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatSparkReadsConverts(long seed) throws IOException {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    RandomTable table =
        new RandomTable(
            random,
            random.nextInt(5) == 0 ? null : pick(random, RandomPartition.ALL),
            random.nextInt(8) == 0);
    lake.catalog.registerTable(lake.identifier("t"), table.writeMetadata(false));
    lake.catalog.registerTable(lake.identifier("plain"), table.writeMetadata(true));
    Source source = new Source(lake, "t");

    Method method =
        pick(random, List.of(Method.MIRROR, Method.MIRROR, Method.REGISTER, Method.CDC));
    List<String> flags = new ArrayList<>(List.of("--verify"));
    flags.addAll(
        method == Method.CDC
            ? List.of("--primary_key", "id")
            : pick(
                random,
                List.of(
                    List.of(),
                    List.of("--merge_small_files"),
                    List.of("--deletes", "VECTORS"),
                    List.of("--deletes", table.format == 3 ? "REWRITE" : "POSITIONS"))));
    String[] given = flags.toArray(String[]::new);
    ConversionResult result = source.trySync(method, given);

    String context = "seed %d: %s %s on %s".formatted(seed, method, flags, table);
    boolean sparkReadsSource = sparkReads("plain", table.rows());
    assertThat(result.status())
        .as("%s: %s", context, result.message())
        .isEqualTo(SyncStatus.SYNCED);
    assertThat(result.rowCount()).as(context).isEqualTo(table.rows().size());
    assertThat(source.inNewDriver().trySync(method, given).status())
        .as(context)
        .isEqualTo(SyncStatus.UP_TO_DATE);
    // A CDC table has no file of the source, so Spark must read it whatever those are like.
    if (sparkReadsSource || method == Method.CDC) {
      givePlainNames(source.cow());
      assertThat(rowsOf("t_cow")).as(context).containsExactlyInAnyOrderElementsOf(table.rows());
    }

    // Iceberg's library writes the source's next manifests, and cannot for every table.
    UpkeepResult upkeep =
        new Upkeep(new Source(lake, "plain"), Deletes.REWRITE).run(Duration.ZERO, false);
    assertThat(upkeep.errorCode())
        .as("%s: %s", context, upkeep.message())
        .isIn(null, "UNSUPPORTED_TABLE");
    if (sparkReadsSource) {
      assertThat(rowsOf("plain")).as(context).isEqualTo(table.rows());
    }
  }

  private boolean sparkReads(String table, List<String> expected) {
    try {
      return rowsOf(table).equals(expected);
    } catch (Exception e) {
      return false;
    }
  }

  private List<String> rowsOf(String table) {
    String columns =
        IntStream.range(0, RandomTable.COLUMNS)
            .mapToObj("coalesce(string(c%d), 'null')"::formatted)
            .collect(joining(", "));
    return lake.sql("SELECT c0, concat_ws('|', %s) FROM $.%s".formatted(columns, table)).stream()
        .sorted(Comparator.comparingLong(row -> row.getLong(0)))
        .map(row -> row.getString(1))
        .toList();
  }

  private static void givePlainNames(Table table) {
    UpdateSchema update = table.updateSchema();
    for (int i = 0; i < RandomTable.COLUMNS; i++) {
      update.renameColumn(table.schema().columns().get(i).name(), "c" + i);
    }
    update.commit();
  }
}
