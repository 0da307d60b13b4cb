package dev.tarn.iceberg.testing;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.iceberg.convert.SteppedSync;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.table.files.DriverCache;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.util.ContentFileUtil;

/** A source table under test: its writer, its owner's maintenance, and its syncs. */
public record Source(Lake lake, String name) {
  /** How a row is deleted, and the format version that has that kind of delete. */
  public enum DeleteKind {
    POSITION("2"),
    EQUALITY("2"),
    VECTOR("3");

    public final String formatVersion;

    DeleteKind(String formatVersion) {
      this.formatVersion = formatVersion;
    }
  }

  public Table table() {
    return lake.load(name);
  }

  public Table cow() {
    return lake.load(name + "_cow");
  }

  /** Commits one file with the ids from {@code from} up to, but not with, {@code to}. */
  public Source append(long from, long to) {
    TableWriter writer = new TableWriter(table());
    writer.append(LongStream.range(from, to).mapToObj(id -> writer.row(id, "v" + id)).toList());
    return this;
  }

  public Source upsert(long id, String value) {
    TableWriter writer = new TableWriter(table());
    writer.upsert("id", List.of(writer.row(id, value)));
    return this;
  }

  public Source deleteByKey(long id) {
    new TableWriter(table()).deleteByKey("id", List.of(id));
    return this;
  }

  /** By position delete or deletion vector, as the table's format version has it. */
  public Source deleteByPosition(long id) {
    Table table = table();
    List<DeleteFile> deletes = SpecReader.deleteFiles(table);
    for (DataFile file : SpecReader.dataFiles(table)) {
      List<Record> rows = Contents.ofFile(table, file);
      long[] positions =
          LongStream.range(0, rows.size())
              .filter(position -> rows.get((int) position).getField("id").equals(id))
              .toArray();
      if (positions.length > 0) {
        // Iceberg's planner passes over a file that claims to have no rows.
        DeleteFile[] own =
            SpecReader.positionDeletesOf(file, deletes).stream()
                .filter(
                    delete ->
                        file.location()
                            .equals(
                                requireNonNullElse(
                                    ContentFileUtil.referencedDataFileLocation(delete),
                                    file.location())))
                .toArray(DeleteFile[]::new);
        String spec = PartitionSpecParser.toJson(table.specs().get(file.specId()));
        new TableWriter(table)
            .deleteAt(
                new BaseFileScanTask(file, own, SchemaParser.toJson(table.schema()), spec, null),
                positions);
      }
    }
    return this;
  }

  public Source delete(DeleteKind kind, long id) {
    return kind == DeleteKind.EQUALITY ? deleteByKey(id) : deleteByPosition(id);
  }

  public void compact() {
    SparkActions.get(SharedSpark.get())
        .rewriteDataFiles(table())
        .option("rewrite-all", "true")
        .execute();
  }

  /** Expires every snapshot that no ref holds. */
  public void expire() {
    table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  /**
   * As the expire_snapshots procedure does, which also finds files that the last commit dropped.
   */
  public void expireInSpark() {
    SparkActions.get(SharedSpark.get())
        .expireSnapshots(table())
        .expireOlderThan(Long.MAX_VALUE)
        .execute();
  }

  public void removeOrphans() {
    SparkActions.get(SharedSpark.get())
        .deleteOrphanFiles(table())
        .olderThan(Long.MAX_VALUE)
        .execute();
  }

  /** Moves every time in the CoW table's metadata back, as if that long had passed. */
  public void ageCow(Duration time) throws IOException {
    shiftTimes(cow(), time.negated());
  }

  /** Moves every time in a table's metadata. */
  public static void shiftTimes(Table table, Duration time) throws IOException {
    Path file = Path.of(URI.create(Contents.metadataFile(table)));
    Files.writeString(
        file,
        Pattern.compile("(\"(?:timestamp|last-updated)-ms\":)(\\d+)")
            .matcher(Files.readString(file))
            .replaceAll(
                found -> found.group(1) + (Long.parseLong(found.group(2)) + time.toMillis())));
  }

  /** Makes the next sync read its saved state and manifests from disk. */
  public Source inNewDriver() {
    DriverCache.forget(lake.name(name));
    DriverCache.forget(lake.name(name + "_cow"));
    return this;
  }

  public List<String> pins() {
    return table().refs().keySet().stream().filter(ref -> ref.startsWith("tarn-")).toList();
  }

  /** Syncs by REGISTER, and checks the CoW table. */
  public ConversionResult sync(String... flags) {
    return sync(Method.REGISTER, flags);
  }

  /** Syncs with no method named, and checks the CoW table. */
  public ConversionResult syncPlainly(String... flags) {
    return sync((Method) null, flags);
  }

  /** Syncs, and checks the CoW table. */
  public ConversionResult sync(Method method, String... flags) {
    ConversionResult result = trySync(method, flags);
    assertThat(result.status()).as("%s", result).isIn(SyncStatus.SYNCED, SyncStatus.UP_TO_DATE);
    assertThat(String.valueOf(result.message())).doesNotContain("not trimmed");
    assertCowMatches();
    return result;
  }

  public ConversionResult trySync(Method method, String... flags) {
    return lake.convert(spec(method, flags)).of(name);
  }

  /** Syncs with a pause, for the test to act or to crash, after each step. */
  public ConversionResult syncInSteps(Method method, Consumer<SyncStep> pause, String... flags) {
    return SteppedSync.run(lake.session, spec(method, flags), name, pause);
  }

  /** Syncs, and runs the action once, after the step. */
  public ConversionResult syncAround(
      Method method, SyncStep step, Runnable action, String... flags) {
    AtomicBoolean done = new AtomicBoolean();
    ConversionResult result =
        syncInSteps(
            method,
            reached -> {
              if (reached == step && !done.getAndSet(true)) {
                action.run();
              }
            },
            flags);
    assertThat(done).as("reached %s before %s", step, result).isTrue();
    return result;
  }

  /** Syncs, and dies after the step with no chance to clean up. */
  public void crashAfter(Method method, SyncStep step, String... flags) {
    Runnable die =
        () -> {
          throw new Crash();
        };
    assertThatThrownBy(() -> syncAround(method, step, die, flags)).isInstanceOf(Crash.class);
  }

  public void assertCowMatches() {
    Table cow = cow();
    Table source = table();
    assertThat(cow.schema().asStruct()).isEqualTo(source.schema().asStruct());
    assertThat(Contents.rows(cow)).isEqualTo(Contents.rows(source));
    Contents.assertOnlyChosenDeletes(cow);
  }

  /** The same comparison through Spark's reader. */
  public void assertCowMatchesInSpark(String columns) {
    String query = "SELECT " + columns + " FROM $.`%s`";
    assertThat(lake.sql(query.formatted(name + "_cow")))
        .containsExactlyInAnyOrderElementsOf(lake.sql(query.formatted(name)));
  }

  private ConversionSpec spec(Method method, String... flags) {
    return lake.spec(
        method,
        Stream.concat(Stream.of("--mor_table", Namespace.quote(name)), Stream.of(flags))
            .toArray(String[]::new));
  }
}
