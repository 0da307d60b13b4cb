package dev.tarn.oms.ingest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.oms.rows.ParquetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.jspecify.annotations.Nullable;

/**
 * The source and the sink of one query. Each batch is planned from the store's cursors, and offsets
 * only record it: a batch that Spark replays after a restart is empty, and the next one has
 * whatever is missing.
 */
final class LogStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private static final long OPEN_COST = 16 << 10;
  private static final long MIN_TASK = 8 << 20;
  private static final long MAX_TASK = 128 << 20;

  private final Watcher watcher;

  private final int parallelism;
  private @Nullable Batch batch;
  private @Nullable Offset planned;

  LogStream(Watcher watcher, @Nullable Batch first, int parallelism) {
    this.watcher = watcher;
    this.batch = first;
    this.parallelism = parallelism;
  }

  private record Share(ParquetTable raw, long ingestVersion, List<Read> reads)
      implements InputPartition {}

  private static final class Versions extends Offset {
    private final String json;

    Versions(String json) {
      this.json = json;
    }

    @Override
    public String json() {
      return json;
    }
  }

  @Override
  public Offset latestOffset(Offset start, ReadLimit limit) {
    if (batch == null) {
      batch = watcher.poll();
    }
    if (batch == null) {
      return start;
    }
    // The same versions are planned again after a failed read, and must still make a new batch.
    ObjectNode json =
        JsonNodeFactory.instance.objectNode().put("batch", UUID.randomUUID().toString());
    ObjectNode versions = json.putObject("versions");
    for (TablePlan plan : batch.plans()) {
      Read last = plan.reads().get(plan.reads().size() - 1);
      versions.put(last.puid(), last.entry().version());
    }
    planned = new Versions(json.toString());
    return planned;
  }

  @Override
  public Offset latestOffset() {
    return latestOffset(initialOffset(), ReadLimit.allAvailable());
  }

  @Override
  public InputPartition[] planInputPartitions(Offset start, Offset end) {
    if (batch == null || !end.equals(planned)) {
      return new InputPartition[0];
    }
    List<Read> reads = batch.plans().stream().flatMap(plan -> plan.reads().stream()).toList();
    ParquetTable raw = batch.raw().target();
    long total = reads.stream().mapToLong(read -> read.entry().size() + OPEN_COST).sum();
    // With tasks of one size, in whole rounds, no core waits for the last of them.
    long rounds = total / (MAX_TASK * parallelism) + 1;
    long perTask = Math.max(MIN_TASK, total / (rounds * parallelism) + 1);
    List<Share> shares = new ArrayList<>();
    long size = perTask;
    for (Read read : reads) {
      if (size >= perTask) {
        shares.add(new Share(raw, batch.ingestVersion(), new ArrayList<>()));
        size = 0;
      }
      shares.get(shares.size() - 1).reads().add(read);
      size += read.entry().size() + OPEN_COST;
    }
    return shares.toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return partition -> {
      Share share = (Share) partition;
      return new LogReader(share.raw(), share.ingestVersion(), share.reads());
    };
  }

  /** The sink. */
  void write(Dataset<Row> receipts) {
    if (batch != null && planned != null) {
      watcher.store(batch, receipts.collectAsList().stream().map(Receipt::of).toList());
      batch = null;
      planned = null;
    }
  }

  @Override
  public Offset initialOffset() {
    return new Versions("{}");
  }

  @Override
  public Offset deserializeOffset(String json) {
    return new Versions(json);
  }

  // The Watcher decides where a single run ends.
  @Override
  public void prepareForTriggerAvailableNow() {}

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}
}
