package dev.tarn.iceberg.testing;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionFlags;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.driver.FailedAttempts;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.driver.JobPlugin;
import dev.tarn.iceberg.IcebergPlugin;
import dev.tarn.iceberg.convert.ConversionJob;
import dev.tarn.iceberg.convert.DropJob;
import dev.tarn.testing.RecordingReporter;
import dev.tarn.testing.SharedSpark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.collection.JavaConverters;

/** A schema of its own for one test, and the jobs that run on it. */
public final class Lake {
  public static final Schema COLUMNS =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get())),
          Set.of(1));

  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  public final Catalog catalog;
  public final String catalogName;
  public final Namespace schema;
  private final TestCatalog kind;
  final SparkSession session;

  /** What its jobs may reach. */
  public Scopes scopes = Scopes.ALL;

  /** What a job reported, and how it failed if it did. */
  public record Outcome(RecordingReporter reporter, JobFailure failure) {
    public List<ConversionResult> results() {
      return reporter.results(ConversionResult.class);
    }

    public ConversionResult of(String morTable) {
      return results().stream()
          .filter(result -> morTable.equals(result.morTable()))
          .findFirst()
          .orElseThrow();
    }
  }

  public Lake() {
    this(TestCatalog.JDBC);
  }

  /** Further levels make it a nested schema. */
  public Lake(TestCatalog kind, String... furtherLevels) {
    this.kind = kind;
    this.catalog = kind.start();
    this.catalogName = kind.sparkName();
    List<String> levels = new ArrayList<>(List.of("s" + SCHEMAS.incrementAndGet()));
    levels.addAll(List.of(furtherLevels));
    this.schema = new Namespace(levels);
    this.session = SharedSpark.get();
    ((SupportsNamespaces) catalog).createNamespace(identifier("any").namespace());
  }

  private Lake(Lake same, TestCatalog client, SparkSession session) {
    this.session = session;
    this.kind = client;
    this.catalog = client.start();
    this.catalogName = client.sparkName();
    this.schema = same.schema;
  }

  /** A schema of the same name in another catalog. */
  public Lake in(TestCatalog other) {
    return new Lake(this, other, session);
  }

  /** The same schema of the REST catalog, for jobs whose client times out. */
  public Lake impatient() {
    return new Lake(
        this,
        TestCatalog.REST,
        sessionWith("spark.sql.catalog." + catalogName + ".rest.client.socket-timeout-ms", "2000"));
  }

  /** The same schema, for jobs that shuffle the keys of every equality delete. */
  public Lake withNoRoomForKeys() {
    return new Lake(this, kind, sessionWith("spark.tarn.deleteKeyMemory", "1k"));
  }

  /** The same schema, for jobs that index the keys of even the smallest table. */
  public Lake indexingEveryKey() {
    return new Lake(this, kind, sessionWith("spark.tarn.keyIndexAbove", "1"));
  }

  /** The same schema, for upkeep that commits after each batch of files. */
  public Lake committingOften() {
    return new Lake(this, kind, sessionWith("spark.tarn.upkeepCommitInterval", "0s"));
  }

  /** A session that has this catalog, and one more setting. */
  public SparkSession sessionWith(String setting, String chosen) {
    SparkSession own = session.newSession();
    String prefix = "spark.sql.catalog." + catalogName;
    JavaConverters.mapAsJavaMap(session.conf().getAll())
        .forEach(
            (key, value) -> {
              if (key.startsWith(prefix) || key.startsWith("spark.tarn.")) {
                own.conf().set(key, value);
              }
            });
    own.conf().set(setting, chosen);
    return own;
  }

  public <T> T behind(Gate gate, Supplier<T> action) {
    return RestCatalogServer.behind(schema.toString(), gate, action);
  }

  public TableIdentifier identifier(String table) {
    return TableIdentifier.of(
        org.apache.iceberg.catalog.Namespace.of(schema.levels().toArray(String[]::new)), table);
  }

  public TableName name(String table) {
    return new TableName(catalogName, schema, table);
  }

  /** A merge-on-read table with {@link #COLUMNS}. Properties are given as key, value, key... */
  public Source create(String table, String... properties) {
    Map<String, String> all = new HashMap<>();
    for (String operation : List.of("delete", "update", "merge")) {
      all.put("write." + operation + ".mode", "merge-on-read");
    }
    for (int i = 0; i < properties.length; i += 2) {
      all.put(properties[i], properties[i + 1]);
    }
    catalog.buildTable(identifier(table), COLUMNS).withProperties(all).create();
    return new Source(this, table);
  }

  public Table load(String table) {
    return catalog.loadTable(identifier(table));
  }

  /** Runs a statement in which "$." stands for this schema. */
  public List<Row> sql(String statement) {
    String quoted =
        schema.levels().stream().collect(Collectors.joining("`.`", catalogName + ".`", "`."));
    return SharedSpark.get().sql(statement.replace("$.", quoted)).collectAsList();
  }

  /** A method of null is not named. */
  public ConversionSpec spec(Method method, String... flags) {
    List<String> arguments =
        new ArrayList<>(List.of("--catalog", catalogName, "--schema", schema.toString()));
    arguments.addAll(List.of(flags));
    if (method != null) {
      arguments.add("--method=" + method);
    }
    return ConversionFlags.parse(Method.DEFAULT, arguments, AllowedRoots.ANY, new Faults());
  }

  public Outcome convert(Method method, String... flags) {
    return convert(spec(method, flags));
  }

  public Outcome convert(ConversionSpec spec) {
    return run(session, scopes, context -> ConversionJob.run(context, spec));
  }

  /** As the service drops a pair that it lists, here and below. */
  public Outcome drop(String cowTable) {
    return drop(new DropSpec(name(cowTable), null, false, true));
  }

  /** Names the source, where the drop finds the pins of a table that is already gone. */
  public Outcome drop(String cowTable, String source) {
    return drop(new DropSpec(name(cowTable), name(source), false, true));
  }

  public ConversionResult dropLeftovers(String source) {
    return dropLeftovers(source + "_cow", source);
  }

  public ConversionResult dropLeftovers(String cowTable, String source) {
    return drop(new DropSpec(name(cowTable), name(source), true, true)).of(source);
  }

  public Outcome drop(DropSpec spec) {
    return run(session, scopes, context -> DropJob.run(context, spec));
  }

  public Outcome survey(SurveySpec spec) {
    return throughPlugin(SurveySpec.TYPE, spec);
  }

  public Outcome upkeep(UpkeepSpec spec) {
    return throughPlugin(UpkeepSpec.TYPE, spec);
  }

  public Outcome erase(ErasureSpec spec) {
    return throughPlugin(ErasureSpec.TYPE, spec);
  }

  /** As a driver runs it. */
  private <S> Outcome throughPlugin(String type, S spec) {
    @SuppressWarnings("unchecked")
    JobPlugin.Job<S> job = (JobPlugin.Job<S>) new IcebergPlugin().jobs().get(type);
    return run(session, scopes, context -> job.run().accept(context, spec));
  }

  public static Outcome run(ConversionSpec spec) {
    return run(context -> ConversionJob.run(context, spec));
  }

  public static Outcome run(Consumer<JobContext> job) {
    return run(SharedSpark.get(), Scopes.ALL, job);
  }

  private static Outcome run(SparkSession session, Scopes scopes, Consumer<JobContext> job) {
    RecordingReporter reporter = new RecordingReporter();
    try {
      job.accept(
          new JobContext(
              "job-1", session, AllowedRoots.ANY, scopes, reporter, FailedAttempts.NONE));
      return new Outcome(reporter, null);
    } catch (JobFailure failure) {
      return new Outcome(reporter, failure);
    }
  }
}
