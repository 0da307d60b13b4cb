package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Streams;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;

/**
 * A Flink job that commits random upserts to one table when it is told to, and a model of that
 * table's rows. The job has no restart strategy, so any failure ends it.
 */
final class FlinkWriter implements AutoCloseable {
  private static final int KEYS = 20_000;
  private static final int PER_CHECKPOINT = 10;
  private static final int MOST_CHECKPOINTS = 2_000;

  private record Upsert(long id, String note) {}

  final String name;
  final Table table;

  private final Path folder;
  private final List<String> arguments;
  private final List<Upsert> upserts = new ArrayList<>();
  private final Map<Long, String> notes = new HashMap<>();
  private Process process;

  /** The id of the last checkpoint that was committed. Flink counts from 1, across restarts. */
  private int checkpoint;

  /** Takes an empty table of the columns id and note, and gives it a row for each key. */
  FlinkWriter(Path folder, Lake lake, String schema, String name) throws IOException {
    this.folder = folder;
    this.name = name;
    table = lake.load(schema, name);
    TableWriter writer = new TableWriter(table);
    LongStream.range(0, KEYS).forEach(id -> notes.put(id, "row " + id));
    writer.append(
        notes.entrySet().stream().map(row -> writer.row(row.getKey(), row.getValue())).toList());

    Random random = new Random(1);
    while (upserts.size() < MOST_CHECKPOINTS * PER_CHECKPOINT) {
      // A key comes twice in each checkpoint, so Flink writes a position delete or a vector.
      boolean again = upserts.size() % PER_CHECKPOINT == 1;
      long id = again ? upserts.get(upserts.size() - 1).id() : random.nextLong(KEYS);
      upserts.add(new Upsert(id, "upsert " + upserts.size()));
    }
    Path catalog =
        Files.writeString(
            folder.resolve("catalog"),
            lake.options.with("catalog-impl", CatalogUtil.ICEBERG_CATALOG_JDBC).properties(""));
    Path changes =
        Files.write(
            folder.resolve(schema + "." + name),
            upserts.stream().map(row -> "INSERT\t" + row.id() + "\t" + row.note()).toList());
    arguments =
        List.of(
            catalog.toString(),
            String.valueOf(PER_CHECKPOINT),
            changes.toString(),
            "main",
            "execution.checkpointing.dir=" + folder.toUri(),
            "execution.checkpointing.create-subdir=false",
            "execution.checkpointing.externalized-checkpoint-retention=RETAIN_ON_CANCELLATION");
  }

  /** Starts the job, from its last checkpoint if it has one, and waits for its first commit. */
  void start() throws IOException {
    List<String> command = Neighbours.flink("CuedUpsertJob", arguments);
    if (checkpoint > 0) {
      command.add("execution.state-recovery.path=" + folder.resolve("chk-" + checkpoint).toUri());
    }
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(log().toFile())
            .start();
    commit();
  }

  /** Takes a checkpoint, and waits until the table has it. */
  void commit() throws IOException {
    assertAlive();
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    checkpoint++;
    await().until(() -> !process.isAlive() || isCommitted());
    assertAlive();
    lastUpserts().forEach(row -> notes.put(row.id(), row.note()));
  }

  /**
   * Deletes the rows of the last checkpoint, as another program. Upserts can be repeated unnoticed,
   * but from now on a second commit of that checkpoint brings these rows back.
   */
  void deleteLastUpserts() {
    List<Long> ids = lastUpserts().stream().map(Upsert::id).toList();
    new TableWriter(table).deleteByKey("id", ids);
    ids.forEach(notes::remove);
  }

  void assertRows() {
    table.refresh();
    Multiset<String> found = HashMultiset.create(Lake.rows(table));
    Multiset<String> wanted = HashMultiset.create();
    notes.forEach((id, note) -> wanted.add(id + " " + note));
    assertThat(Multisets.difference(wanted, found)).as("Lost rows").isEmpty();
    assertThat(Multisets.difference(found, wanted)).as("Rows too many").isEmpty();
  }

  /** kill -9. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  private List<Upsert> lastUpserts() {
    return upserts.subList((checkpoint - 1) * PER_CHECKPOINT, checkpoint * PER_CHECKPOINT);
  }

  private boolean isCommitted() {
    table.refresh();
    return Streams.stream(table.snapshots())
        .map(snapshot -> snapshot.summary().get("flink.max-committed-checkpoint-id"))
        .anyMatch(String.valueOf(checkpoint)::equals);
  }

  private void assertAlive() throws IOException {
    assertThat(process.isAlive())
        .as("Flink runs. Its output:%n%s", Files.readString(log()))
        .isTrue();
  }

  private Path log() {
    return folder.resolve("flink.log");
  }

  @Override
  public void close() {
    if (process != null) {
      kill();
    }
  }
}
