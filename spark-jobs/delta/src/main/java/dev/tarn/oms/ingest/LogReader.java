package dev.tarn.oms.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.driver.storage.StorageFault;
import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.rows.ParquetTable;
import dev.tarn.oms.rows.RowWriter;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.LogFolder;
import dev.tarn.oms.store.RowOrigin;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.delta.actions.AddFile;
import org.jspecify.annotations.Nullable;

/**
 * Copies one task's share of a batch into new files of {@code rawactions}, and returns a {@link
 * Receipt} for each log entry and each new file. An unreadable log file fails its receipt, not the
 * task.
 */
final class LogReader implements PartitionReader<InternalRow> {
  /** Object stores are bound by latency, so files are fetched ahead, within these limits. */
  private static final int FILES_AHEAD = 16;

  private static final long BYTES_AHEAD = 32 << 20;

  private final HadoopFiles storage;
  private final RowWriter writer;
  private final long ingestVersion;
  private final Deque<Read> waiting;
  private final Deque<Fetch> fetches = new ArrayDeque<>();
  private final Map<String, LogFolder> logs = new HashMap<>();
  private final ExecutorService threads = Executors.newFixedThreadPool(FILES_AHEAD);
  private @Nullable Iterator<AddFile> files;
  private @Nullable Receipt receipt;

  private record Fetch(Read read, FutureTask<byte[]> bytes) {}

  /** A failure to write to the store. It fails the task, since the source table is not to blame. */
  private static final class WriteFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    WriteFailure(RuntimeException cause) {
      super(cause);
    }
  }

  LogReader(ParquetTable raw, long ingestVersion, List<Read> reads) {
    this.storage = new HadoopFiles(raw.conf().value().value());
    this.writer = raw.writer();
    this.ingestVersion = ingestVersion;
    this.waiting = new ArrayDeque<>(reads);
  }

  @Override
  public boolean next() throws IOException {
    fetchAhead();
    if (!fetches.isEmpty()) {
      receipt = copy(fetches.remove());
      return true;
    }
    if (files == null) {
      files = writer.finish().iterator();
    }
    receipt = files.hasNext() ? Receipt.of(files.next()) : null;
    return receipt != null;
  }

  private void fetchAhead() throws IOException {
    long bytes = 0;
    for (Fetch fetch : fetches) {
      bytes += fetch.read().entry().size();
    }
    while (!waiting.isEmpty() && fetches.size() < FILES_AHEAD && bytes < BYTES_AHEAD) {
      Read read = waiting.remove();
      bytes += read.entry().size();
      if (!logs.containsKey(read.table())) {
        logs.put(read.table(), new LogFolder(storage, new Path(read.table(), HadoopFiles.LOG)));
      }
      LogFolder log = logs.get(read.table());
      Fetch fetch = new Fetch(read, new FutureTask<>(() -> log.read(read.entry().names().get(0))));
      fetches.add(fetch);
      if (!log.isLocal() && read.origin() != RowOrigin.CHECKPOINT) {
        threads.execute(fetch.bytes());
      }
    }
  }

  private Receipt copy(Fetch fetch) throws InterruptedIOException {
    Read read = fetch.read();
    CheckpointFiles checkpoint =
        read.origin() == RowOrigin.CHECKPOINT ? new CheckpointFiles(storage, read) : null;
    try {
      if (checkpoint != null) {
        return copy(read, checkpoint, read.entry().modified(), 0);
      }
      // It runs here unless another thread has begun it.
      fetch.bytes().run();
      byte[] bytes = fetch.bytes().get();
      // An empty commit that was planned as such gets one row, which has no action.
      boolean empty = bytes.length == 0 && read.entry().size() == 0;
      CommitFile commit = new CommitFile(empty ? "{}".getBytes(UTF_8) : bytes);
      return copy(
          read, commit, commit.timestamp(read.entry().modified()), CommitFile.fingerprint(bytes));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading " + read.file());
    } catch (WriteFailure e) {
      throw e;
    } catch (IOException | ExecutionException | RuntimeException e) {
      Throwable cause = e instanceof ExecutionException ? requireNonNullElse(e.getCause(), e) : e;
      return failure(read, checkpoint == null ? read.file() : checkpoint.file(), cause);
    }
  }

  private Receipt copy(Read read, Actions actions, long millis, long fingerprint)
      throws IOException {
    ActionRows rows = new ActionRows(read, millis, ingestVersion);
    Boolean managed = null;
    long line = 0;
    try (actions) {
      for (JsonNode action = actions.next(); action != null; action = actions.next()) {
        Fields row = rows.of(action, line++);
        Fields protocol = row.struct("protocol");
        if (protocol != null) {
          managed = CatalogManaged.isSetBy(protocol);
        }
        write(row);
      }
    }
    return new Receipt(read.key(), fingerprint, managed, null, false, null);
  }

  private void write(Fields row) {
    try {
      writer.write(row.row());
    } catch (RuntimeException e) {
      throw new WriteFailure(e);
    }
  }

  private static Receipt failure(Read read, Path file, Throwable cause) {
    if (cause instanceof JsonProcessingException damage) {
      String message =
          "Cannot read %s: it is half-written or corrupt (%s)."
              .formatted(file, damage.getOriginalMessage());
      return Receipt.failed(read, message, false);
    }
    // A client may throw unchecked, and even a refusal says nothing against the commit.
    boolean retryable =
        (cause instanceof IOException || StorageFault.of(cause) != null)
            && !(cause instanceof FileNotFoundException && read.origin() == RowOrigin.CHECKPOINT);
    return Receipt.failed(read, "Cannot read " + file + ": " + cause, retryable);
  }

  @Override
  public InternalRow get() {
    return requireNonNull(receipt).row();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    writer.close();
  }
}
