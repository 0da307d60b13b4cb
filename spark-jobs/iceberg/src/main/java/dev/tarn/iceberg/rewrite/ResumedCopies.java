package dev.tarn.iceberg.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tarn.iceberg.table.files.Fingerprint;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.spark.util.CollectionAccumulator;
import org.roaringbitmap.IntConsumer;

/**
 * Runs only those copy tasks that no earlier run has finished, and records them for a later one.
 */
record ResumedCopies(FileWorkers workers, CopyJournal journal) {
  private record Keyed(String key, CopyTask task) implements Serializable {}

  /** Describes all that a copy's content depends on, other than its task. */
  static String settingsOf(TableView source, TableView target, Map<String, String> overrides) {
    Map<String, String> properties = new TreeMap<>(target.metadata().properties());
    properties.keySet().removeIf(key -> !key.startsWith("write."));
    properties.putAll(overrides);
    return Fingerprint.of(
        Arrays.asList(
                source.metadata().uuid(),
                source.metadata().property(TableProperties.DEFAULT_NAME_MAPPING, ""),
                target.metadata().formatVersion(),
                SchemaParser.toJson(target.metadata().schema()),
                properties)
            .toString());
  }

  /** Returns the results in the order of the tasks. */
  List<CopyTask.Done> run(
      List<CopyTask> tasks, String settings, FileWorkers.Task<CopyTask, CopyTask.Done> copy) {
    List<Keyed> all = tasks.stream().map(task -> new Keyed(keyOf(task, settings), task)).toList();
    Map<String, Receipt> adopted =
        journal.adopt(all.stream().map(Keyed::key).collect(Collectors.toSet()));
    List<Keyed> missing = all.stream().filter(one -> !adopted.containsKey(one.key())).toList();
    // Only a task that has succeeded adds to it, and so no longer deletes its files.
    CollectionAccumulator<String> receipts = workers.newList();
    FileWorkers.Task<Keyed, CopyTask.Done> withReceipt =
        one -> {
          CopyTask.Done done = copy.apply(one.task());
          if (done.file() != null) {
            receipts.add(Receipt.of(one.key(), done).toJson());
          }
          return done;
        };
    Iterator<CopyTask.Done> made =
        journal
            .record(
                () -> drain(receipts),
                () -> workers.map(missing, one -> one.task().bytes(), withReceipt))
            .iterator();
    return all.stream()
        .map(
            one -> {
              Receipt receipt = adopted.get(one.key());
              return receipt == null
                  ? made.next()
                  : receipt.asCopyOf(one.task().selections().get(0).file());
            })
        .toList();
  }

  private static List<Receipt> drain(CollectionAccumulator<String> receipts) {
    List<String> lines;
    // Spark adds to it under the same lock.
    synchronized (receipts) {
      lines = receipts.value();
      receipts.reset();
    }
    return lines.stream().map(Receipt::parse).toList();
  }

  private static String keyOf(CopyTask task, String settings) {
    Hasher key = Hashing.sha256().newHasher();
    key.putString(settings + task.verbatim() + task.slice(), UTF_8);
    for (RowSelection selection : task.selections()) {
      ListedFile file = selection.file();
      key.putString(
          Arrays.asList(
                  file.location(),
                  file.bytes(),
                  file.rows(),
                  file.sequence(),
                  file.entry().firstRowId(),
                  selection.removed().getLongCardinality())
              .toString(),
          UTF_8);
      selection.removed().forEach((IntConsumer) key::putInt);
    }
    return key.hash().toString();
  }
}
