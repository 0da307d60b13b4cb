package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.driver.DriverProtocol.FailedAttempt;
import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.driver.FailedAttempts;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.driver.Reporter;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.testing.SharedSpark;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import scala.collection.JavaConverters;

/** What a conversion does about a table that runs out of memory, in each of its attempts. */
class OutOfMemoryTest {
  private final Lake lake = new Lake();
  private final List<String> events = new CopyOnWriteArrayList<>();

  /**
   * Runs out of memory at the first file of any table named "huge", so on the sync's own thread.
   */
  public static final class StarvingFileIO extends HadoopFileIO {
    @Override
    public InputFile newInputFile(String path) {
      if (path.contains("/huge/")) {
        throw new OutOfMemoryError("Java heap space");
      }
      return super.newInputFile(path);
    }
  }

  @BeforeEach
  void createTables() {
    Stream.of("huge", "a", "b").forEach(lake::create);
  }

  @Test
  void theOtherTablesGoOnAndTheJobAsksForARetry() {
    JobError error = attempt();

    assertThat(events)
        .contains("huge OUT_OF_MEMORY", "a SYNCED", "b SYNCED", "clear a", "clear b")
        .doesNotContain("clear huge", "flush");
    assertThat(error).isEqualTo(outOfMemory(true));
  }

  @Test
  void theRetryRunsOneTableAtATimeWithTheSuspectsLastAndIsFinal() {
    JobError error = attempt(new FailedAttempt(keys("a", "huge"), true, true));

    assertThat(String.join(", ", events))
        .isEqualTo(
            "begin b, flush, clear b, b SYNCED, begin a, flush, clear a, a SYNCED, begin huge, flush, huge OUT_OF_MEMORY");
    assertThat(error).isEqualTo(outOfMemory(false));
  }

  @Test
  void aTableThatBroughtDownADriverAloneIsNotTriedAgain() {
    JobError error =
        attempt(
            new FailedAttempt(keys("a"), true, true),
            new FailedAttempt(keys("huge", "b"), true, true));

    assertThat(events)
        .startsWith("huge OUT_OF_MEMORY")
        .contains("a SYNCED", "b SYNCED")
        .doesNotContain("begin huge");
    assertThat(error).isEqualTo(outOfMemory(false));
  }

  @Test
  void theTablesOfADriverThatWasLostRunLastAndAreNotBlamed() {
    FailedAttempt killed = new FailedAttempt(keys("a"), false, false);

    attempt(killed, killed);

    assertThat(events)
        .containsOnlyOnce("flush")
        .endsWith("begin a", "flush", "clear a", "a SYNCED");
  }

  private JobError outOfMemory(boolean retryable) {
    return new JobError(
        "OUT_OF_MEMORY",
        "1 of 3 tables failed. Cannot sync %s: the driver ran out of memory. Raise spark.driver.memory."
            .formatted(lake.name("huge")),
        retryable);
  }

  private List<String> keys(String... tables) {
    return Stream.of(tables)
        .map(
            table ->
                new TablePair(
                        lake.name(table),
                        lake.name(table + "_cow"),
                        null,
                        new SyncOptions(
                            PairOptions.NONE,
                            Method.DEFAULT,
                            /* compactSource= */ false,
                            /* verify= */ false,
                            /* dryRun= */ false,
                            /* ofSchema= */ false))
                    .key())
        .toList();
  }

  private JobError attempt(FailedAttempt... earlier) {
    SparkSession session = SharedSpark.get().newSession();
    String catalog = "spark.sql.catalog." + lake.catalogName;
    JavaConverters.mapAsJavaMap(SharedSpark.get().conf().getAll()).entrySet().stream()
        .filter(setting -> setting.getKey().startsWith(catalog))
        .forEach(setting -> session.conf().set(setting.getKey(), setting.getValue()));
    session.conf().set(catalog + ".io-impl", StarvingFileIO.class.getName());
    JobContext context =
        new JobContext(
            "job",
            session,
            AllowedRoots.ANY,
            Scopes.ALL,
            new Events(),
            new FailedAttempts(List.of(earlier)));
    // A job flushes for a new pair too, which would hide the flushes under test.
    List<KnownPair> known =
        Stream.of("huge", "a", "b")
            .map(table -> new KnownPair(lake.name(table), lake.name(table + "_cow")))
            .toList();
    ConversionSpec spec = lake.spec(REGISTER, "--mor_table", "huge,a,b").withKnownPairs(known);
    return catchThrowableOfType(JobFailure.class, () -> ConversionJob.run(context, spec)).error();
  }

  private final class Events implements Reporter {
    @Override
    public void total(int results) {}

    @Override
    public void warn(String warning) {}

    @Override
    public void result(String key, String kind, Enum<?> status, Record body) {
      String code = ((ConversionResult) body).errorCode();
      events.add(table(key) + " " + (code == null ? status : code));
    }

    @Override
    public void begin(String item) {
      events.add("begin " + table(item));
    }

    @Override
    public void clear(String item) {
      events.add("clear " + table(item));
    }

    @Override
    public void flush() {
      events.add("flush");
    }

    private static String table(String key) {
      return key.replaceAll(".*\\.|_cow", "");
    }
  }
}
