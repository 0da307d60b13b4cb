package dev.tarn.iceberg.deletes;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.files.DriverCache;
import dev.tarn.iceberg.table.files.TableFiles;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores a ledger as a chain of files, each with the changes since the one before. A run writes one
 * file, which takes in those at the chain's end that are not much larger. So the files shrink
 * geometrically, and a record is written a logarithmic number of times.
 */
public final class LedgerChain {
  private static final Logger LOG = LoggerFactory.getLogger(LedgerChain.class);
  private static final int GROWTH = 2;

  /** No snapshot lists these files, so orphan removal takes them once they are some days old. */
  private static final Duration MAX_AGE = Duration.ofHours(12);

  /** About the heap that a record takes, without its bitmap. */
  private static final long RECORD_BYTES = 900;

  private LedgerChain() {}

  /** Returns an empty ledger if a file is missing or damaged, because that only costs work. */
  public static Ledger read(TableName table, List<String> locations, FileIO io) {
    Ledger held = DriverCache.get(table, Ledger.class);
    if (held != null && held.locations().equals(locations)) {
      return held;
    }
    try {
      return hold(
          table,
          ledgerIn(
              TableFiles.mapInParallel(locations, file -> LedgerFile.read(io.newInputFile(file)))));
    } catch (LedgerFile.Damaged e) {
      LOG.warn("Cannot read the ledger of {}, so nothing is reused: {}", table, e.getMessage());
      return Ledger.EMPTY;
    }
  }

  /** Writes one file, and returns the ledger with the files that now make it up. */
  public static Ledger write(TableName table, Ledger ledger, String location, FileIO io) {
    List<LedgerFile> kept = new ArrayList<>(reusableParts(ledger, location, io));
    LedgerChange change = LedgerChange.between(ledgerIn(kept, table), ledger);
    Deque<LedgerChange> merged = new ArrayDeque<>(List.of(change));
    long weight = change.weight();
    while (!kept.isEmpty() && kept.get(kept.size() - 1).change().weight() <= GROWTH * weight) {
      merged.addFirst(kept.remove(kept.size() - 1).change());
      weight += merged.getFirst().weight();
    }
    if (merged.size() > 1) {
      // A key may be written as gone only if a kept file has it, since it names a file.
      change =
          merged.stream().allMatch(one -> one.gone().count() == 0)
              ? LedgerChange.between(Ledger.EMPTY, LedgerChange.applyAll(List.copyOf(merged)))
              : LedgerChange.between(ledgerIn(kept), ledger);
    }

    kept.add(LedgerFile.write(change, io.newOutputFile(location)));
    return hold(table, ledger.storedIn(List.copyOf(kept)));
  }

  private static Ledger ledgerIn(List<LedgerFile> parts, TableName table) {
    Ledger held = DriverCache.get(table, Ledger.class);
    return held != null && held.parts().equals(parts) ? held : ledgerIn(parts);
  }

  private static Ledger ledgerIn(List<LedgerFile> parts) {
    return LedgerChange.applyAll(parts.stream().map(LedgerFile::change).toList())
        .storedIn(List.copyOf(parts));
  }

  private static List<LedgerFile> reusableParts(Ledger ledger, String next, FileIO io) {
    List<LedgerFile> parts = ledger.parts();
    // A warm driver has not read the oldest, which is the first that orphan removal takes.
    if (parts.isEmpty()
        || !isSuitableBase(parts.get(0), ledger, next)
        || !io.newInputFile(parts.get(0).location()).exists()) {
      return List.of();
    }
    return parts.subList(
        0,
        ledger
            .listing()
            .countRevealingNothing(parts.stream().map(part -> part.change().listing()).toList()));
  }

  private static boolean isSuitableBase(LedgerFile base, Ledger ledger, String next) {
    LedgerChange change = base.change();
    return System.currentTimeMillis() - change.writtenAt() < MAX_AGE.toMillis()
        && change.hidden().equals(ledger.hidden())
        && change.listing().schemaId() == ledger.listing().schemaId()
        && change.listing().columns().equals(ledger.listing().columns())
        && TableFiles.sibling(next, TableFiles.fileName(base.location())).equals(base.location());
  }

  private static Ledger hold(TableName table, Ledger ledger) {
    // The packed size stands in for the bitmaps, which gzip shrinks little.
    long records = ledger.parts().stream().mapToLong(part -> part.change().weight()).sum();
    DriverCache.put(table, ledger, RECORD_BYTES * records + 2 * ledger.storedBytes());
    return ledger;
  }
}
