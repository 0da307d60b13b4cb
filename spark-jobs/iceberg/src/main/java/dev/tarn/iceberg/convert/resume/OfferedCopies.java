package dev.tarn.iceberg.convert.resume;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.trim.History;
import dev.tarn.iceberg.rewrite.Receipt;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.TableFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FSError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The copies of this run for which it has written receipts. Another run may publish them for as
 * long as this run's note exists, so only {@link #discard} may delete them.
 */
public final class OfferedCopies {
  private static final Logger LOG = LoggerFactory.getLogger(OfferedCopies.class);
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  private final CowTable cow;

  /** By receipt file, the copies that it names. */
  private final Map<String, List<String>> copies = new LinkedHashMap<>();

  private final Set<String> certainlyWritten = new HashSet<>();
  private long bytes;
  private boolean isClosed;

  public OfferedCopies(CowTable cow) {
    this.cow = cow;
  }

  /** Writes receipts while the copying goes on. */
  <T> T during(Supplier<List<Receipt>> finished, Supplier<T> copying) {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try {
      long millis = INTERVAL.toMillis();
      var unused =
          timer.scheduleWithFixedDelay(
              () -> offer(finished), millis, millis, TimeUnit.MILLISECONDS);
      T copied = copying.get();
      if (!checkNote()) {
        throw ErrorCode.CONFLICT.because("a drop, an erasure or another sync deleted its files.");
      }
      return copied;
    } finally {
      timer.shutdown();
      offer(finished);
    }
  }

  /**
   * Returns false if the run's note is gone, as after a drop or an erasure. It then writes a closed
   * one, since nobody looks for the files of a run that has none.
   */
  public boolean checkNote() {
    try {
      if (cow.io().newInputFile(cow.files().runNote()).exists()) {
        return true;
      }
      RunFiles.write(cow.files().closedNote(), cow.io());
      return false;
    } catch (RuntimeException | FSError e) {
      // The next check may work, and the one before the commit must.
      LOG.warn("Cannot check the note of a run on {}: {}", cow.name(), e.toString());
      return true;
    }
  }

  synchronized long bytes() {
    return bytes;
  }

  private synchronized void offer(Supplier<List<Receipt>> finished) {
    if (isClosed || !checkNote()) {
      return;
    }
    List<Receipt> receipts = finished.get();
    if (!receipts.isEmpty()) {
      bytes += receipts.stream().mapToLong(Receipt::bytes).sum();
      String file = cow.files().receiptFile(copies.size());
      // A write that fails may have landed.
      copies.put(file, receipts.stream().map(Receipt::location).toList());
      if (ReceiptFiles.write(receipts, file, cow.io())) {
        certainlyWritten.add(file);
      }
    }
  }

  /** Offers nothing more, and returns the copies that it has. */
  public synchronized Set<String> close() {
    isClosed = true;
    Set<String> all = new HashSet<>();
    copies.values().forEach(all::addAll);
    return all;
  }

  public synchronized boolean isEmpty() {
    return copies.isEmpty();
  }

  /** Call this once the run has published. */
  public synchronized void deleteReceipts() {
    close();
    TableFiles.delete(List.copyOf(copies.keySet()), cow.io());
    copies.clear();
  }

  /**
   * Deletes the copies, unless another run has claimed them. That run claims before it looks for
   * this one's note, and this removes the note before it looks for claims, so one sees the other.
   * Returns whether they are gone. If not, the note of a closed run calls for a sweep.
   */
  public synchronized boolean discard(LakeCatalog catalog) {
    RunFiles run = cow.files();
    if (TableFiles.missing(certainlyWritten, cow.io()).size() == copies.size()) {
      return true;
    }
    if (!run.close(cow.io()) || run.notes(cow.io()).stream().anyMatch(run::isClaimedBy)) {
      return false;
    }
    // A sweep deletes a claim after the receipts, and has then deleted what was not published.
    Set<String> swept = TableFiles.missing(certainlyWritten, cow.io());
    List<String> unused = new ArrayList<>();
    copies.forEach((file, named) -> unused.addAll(swept.contains(file) ? List.of() : named));
    LoadedTable now = unused.isEmpty() ? null : catalog.find(cow.name());
    if (now != null && now.metadata().lastSequenceNumber() > run.base()) {
      Set<String> listed = History.fileNames(now.metadata(), now.io());
      unused.removeIf(copy -> listed.contains(TableFiles.fileName(copy)));
    }
    if (!TableFiles.delete(unused, cow.io())) {
      return false;
    }
    deleteReceipts();
    return true;
  }
}
