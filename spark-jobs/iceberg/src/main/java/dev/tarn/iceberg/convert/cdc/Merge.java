package dev.tarn.iceberg.convert.cdc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tarn.iceberg.convert.cdc.KeyedRows.Input;
import dev.tarn.iceberg.convert.cdc.KeyedRows.Keys;
import dev.tarn.iceberg.convert.cdc.KeyedRows.Side;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.Counts;
import dev.tarn.iceberg.rewrite.FileGroup;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.Range;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinPacking;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Works out the mirror's new rows. It writes nothing, so a bad key leaves the mirror as it was. */
final class Merge {
  private static final long ROWS_PER_BUCKET = 500_000;
  private static final long MAX_WANTED_KEYS = 1_000_000;
  private static final long MAX_MERGED_BYTES = 128L << 20;

  private final FileWorkers workers;
  private final Resolution resolved;
  private final TableView source;
  private final TableView mirror;
  private final @Nullable Snapshot mirrorHead;
  private final MergeKey key;

  Merge(SyncRun run, Resolution resolved, MergeKey key) {
    this.workers = run.workers();
    this.resolved = resolved;
    this.source = run.source().view();
    this.mirror = run.listed().draft();
    this.mirrorHead = run.base().table().head();
    this.key = key;
  }

  /** Replaces all of the mirror's rows with the source's. */
  RewritePlan copyAll() {
    ChangedRows all = ChangedRows.between(Map.of(), resolved.files());
    KeyChanges changes = compare(inputs(all, List.of()), false);
    List<ListedFile> read = resolved.files().values().stream().map(SourceFile::file).toList();
    return plan(List.of(), all.added(), read, resolved.files().values(), changes);
  }

  /** Replaces the mirror's files that hold a key whose row changed, and no others. */
  RewritePlan apply(ChangedRows changed) {
    List<ListedFile> kept = mirror.dataFiles(mirrorHead);
    List<Input> inputs = inputs(changed, mayHoldKeys(kept, changed));
    KeyChanges changes = compare(inputs, true);

    List<RowSelection> selections = new ArrayList<>();
    Map<String, ListedFile> replaced = new LinkedHashMap<>();
    for (Input input : Lists.reverse(inputs)) {
      ListedFile file = input.selection().file();
      RoaringBitmap rows = changes.rowsOf(input.index());
      if (!rows.isEmpty() && input.side() == Side.MIRROR) {
        selections.add(RowSelection.ofTarget(file, rows));
        replaced.put(file.location(), file);
      } else if (!rows.isEmpty()) {
        selections.add(RowSelection.only(file, rows));
      }
    }
    return plan(
        kept.stream().filter(file -> !replaced.containsKey(file.location())).toList(),
        selections,
        List.copyOf(replaced.values()),
        changed.added().stream()
            .map(selection -> requireNonNull(resolved.files().get(selection.file().location())))
            .toList(),
        changes);
  }

  private List<ListedFile> mayHoldKeys(List<ListedFile> files, ChangedRows changed) {
    Map<Integer, Type> columns = Range.boundedColumns(source);
    columns.keySet().retainAll(key.fieldIds());
    List<Map<Integer, Range>> keys = resolved.boundsOf(changed.files(), columns);
    return files.stream()
        .filter(
            file -> {
              Map<Integer, Range> own = Range.of(file.entry(), columns);
              return keys.stream().anyMatch(other -> Range.mayShareKey(own, other, key.fieldIds()));
            })
        .toList();
  }

  private static List<Input> inputs(ChangedRows changed, List<ListedFile> mirrorFiles) {
    List<Input> inputs = new ArrayList<>();
    BiConsumer<Side, RowSelection> add =
        (side, selection) ->
            inputs.add(new Input(inputs.size(), side, selection.withoutStatistics()));
    changed.gone().forEach(selection -> add.accept(Side.GONE, selection));
    changed.added().forEach(selection -> add.accept(Side.ADDED, selection));
    mirrorFiles.forEach(
        file -> add.accept(Side.MIRROR, RowSelection.ofTarget(file, new RoaringBitmap())));
    return inputs;
  }

  /** Groups the rows by key. If few keys changed, only their mirror rows are shuffled. */
  private KeyChanges compare(List<Input> inputs, boolean listRows) {
    if (inputs.isEmpty()) {
      return new KeyChanges();
    }
    List<Input> changed = inputs.stream().filter(input -> input.side() != Side.MIRROR).toList();
    boolean wholeRows = changed.stream().anyMatch(input -> input.side() == Side.GONE);
    boolean few = changed.size() < inputs.size() && rowsOf(changed) <= MAX_WANTED_KEYS;
    int buckets = Math.toIntExact(rowsOf(few ? changed : inputs) / ROWS_PER_BUCKET + 1);
    KeyedRows all =
        new KeyedRows(workers.share(source), workers.share(mirror), key, wholeRows, buckets, null);
    Keys wanted = few ? new Keys(workers.map(changed, Merge::bytesOf, all::keysOf)) : null;
    KeyedRows rows = new KeyedRows(all.source(), all.mirror(), key, wholeRows, buckets, wanted);

    KeyChanges changes =
        workers
            .shuffle(
                inputs,
                Merge::bytesOf,
                buckets,
                rows::scatter,
                bucket -> KeyChanges.ofBucket(bucket, listRows))
            .stream()
            .reduce(new KeyChanges(), KeyChanges::plus);
    KeyChanges.Fault fault = changes.fault;
    if (fault != null) {
      String example =
          key.describe(source, inputs.get(fault.input()).selection().file(), fault.position());
      throw fault
          .code()
          .because(
              (fault.code() == ErrorCode.NULL_KEY
                      ? "a row has a null in its key: "
                      : "several rows have the key ")
                  + example
                  + ".");
    }
    return changes;
  }

  private RewritePlan plan(
      List<ListedFile> kept,
      List<RowSelection> selections,
      List<ListedFile> replaced,
      Collection<SourceFile> read,
      KeyChanges changes) {
    BinPacking.ListPacker<RowSelection> packer =
        new BinPacking.ListPacker<>(Math.min(MAX_MERGED_BYTES, source.targetFileSize()), 1, false);
    Map<Object, List<RowSelection>> partitions = new LinkedHashMap<>();
    for (RowSelection rows : selections) {
      partitions
          .computeIfAbsent(rows.file().partition(), absent -> new ArrayList<>())
          .add(withoutSourceLineage(rows));
    }
    List<FileGroup> groups =
        partitions.values().stream()
            .flatMap(partition -> packer.pack(partition, Merge::selectedBytes).stream())
            .map(bin -> FileGroup.rewriting(bin, List.of()))
            .toList();
    return new RewritePlan(
        kept,
        List.of(),
        groups,
        RewritePlan.DeleteFiles.NONE,
        new Counts(
            kept.size(),
            replaced.size(),
            Listed.bytesOf(replaced),
            resolved.deleteFilesOf(read),
            changes.upserted,
            changes.deleted));
  }

  /** The mirror assigns its own row ids. */
  private static RowSelection withoutSourceLineage(RowSelection rows) {
    return rows.inTarget()
        ? rows
        : RowSelection.ofSource(rows.file().withLineage(null, null), rows.removed());
  }

  private static long selectedBytes(RowSelection rows) {
    return (long) ((double) rows.file().bytes() * rows.rows() / rows.file().rows());
  }

  private static long rowsOf(List<Input> inputs) {
    return inputs.stream().mapToLong(input -> input.selection().rows()).sum();
  }

  private static long bytesOf(Input input) {
    return input.selection().file().bytes();
  }
}
