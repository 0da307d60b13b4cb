package dev.tarn.iceberg.convert.resume;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.convert.cow.AdoptedIds;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.RunFiles.Note;
import dev.tarn.iceberg.convert.trim.DeadFirstSyncs;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.rewrite.Receipt;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The copies that this run takes over from other runs, dead or alive. Those began before the table
 * had a snapshot, so at most one of them all can publish.
 */
public final class AdoptedCopies {
  private static final Logger LOG = LoggerFactory.getLogger(AdoptedCopies.class);

  /** An earlier run is useless if less than this share of its copies' bytes can be taken. */
  private static final double LEAST_SHARE = 0.25;

  private final CowTable cow;
  private final Map<String, Receipt> byKey = new HashMap<>();
  private final Set<RunFiles> runs = new HashSet<>();
  private final List<String> claims = new ArrayList<>();
  private long bytesOnOffer;
  private boolean deletesUseless;

  public AdoptedCopies(CowTable cow) {
    this.cow = cow;
  }

  /** Lets the run delete earlier ones that are useless to it, so that kills pile nothing up. */
  public void allowDeletingUseless() {
    deletesUseless = true;
  }

  Map<String, Receipt> find(Set<String> keys) {
    try {
      List<Receipt> all = TableFiles.flatMapInParallel(openReceiptFiles(), this::read);
      List<Receipt> wanted = all.stream().filter(copy -> keys.contains(copy.key())).toList();
      TableFiles.flatMapInParallel(wanted, this::ifStillThere)
          .forEach(receipt -> byKey.putIfAbsent(receipt.key(), receipt));
      Set<String> deleted = deletesUseless && !cow.exists() ? deleteUseless(all) : Set.of();
      bytesOnOffer =
          all.stream()
              .filter(copy -> !deleted.contains(tableOf(copy)))
              .mapToLong(Receipt::bytes)
              .sum();
    } catch (RuntimeException e) {
      if (TableFailure.of(e).code() == ErrorCode.UNAVAILABLE) {
        // A retry costs less than making the copies again.
        throw e;
      }
      LOG.warn("Cannot look for copies of earlier runs on {}: {}", cow.name(), e.toString());
    }
    byKey.values().forEach(copy -> runs.add(requireNonNull(cow.files().runOf(copy.location()))));
    return byKey;
  }

  long bytes() {
    return byKey.values().stream().mapToLong(Receipt::bytes).sum();
  }

  /** The size of the other runs' copies that this one had no use for. */
  long bytesPassedOver() {
    return bytesOnOffer - bytes();
  }

  public Set<String> locations() {
    return byKey.values().stream().map(Receipt::location).collect(Collectors.toSet());
  }

  /**
   * Makes sure that nobody else deletes or publishes the copies, or throws. Call this just before
   * the commit, after the table's note is written. Returns the metadata to commit.
   */
  public TableMetadata claim(TableMetadata table, boolean hasOffered) {
    RunFiles own = cow.files();
    Set<String> ids =
        runs.stream().map(RunFiles::table).collect(Collectors.toCollection(TreeSet::new));
    ids.forEach(id -> claims.add(cow.exists() ? own.claimNote() : own.adoptionNote(id)));
    claims.forEach(note -> RunFiles.write(note, cow.io()));

    List<String> open =
        runs.stream().map(RunFiles::runNote).collect(Collectors.toCollection(ArrayList::new));
    if (cow.exists()) {
      TableFiles.requirePresent(open, cow.io());
      return table;
    }
    // A drop closes the runs of tables that do not exist, and then deletes their files.
    open.add(own.runNote());
    TableFiles.requirePresent(open, cow.io());
    if ((hasOffered || !ids.isEmpty())
        && own.notes(cow.io()).stream().anyMatch(note -> isOfRival(note, ids))) {
      throw ErrorCode.CONFLICT.because("another first sync is publishing the same copies.");
    }
    return AdoptedIds.recorded(table, ids);
  }

  /** Only for a run that has certainly not published. */
  public void releaseClaims() {
    TableFiles.delete(claims, cow.io());
  }

  /** Keeps later runs from taking the same copies. The next sweep deletes them. */
  public void reject() {
    runs.forEach(run -> run.close(cow.io()));
  }

  /** The catalog would let both create a table, if the first were renamed or dropped meanwhile. */
  private boolean isOfRival(Note note, Set<String> adopted) {
    String own = cow.files().table();
    return note.base() == null
        && !note.owner().equals(own)
        && (note.table().equals(own) || adopted.contains(note.table()));
  }

  /** Returns the ids of the staged tables whose files are gone. */
  private Set<String> deleteUseless(List<Receipt> all) {
    Map<String, Long> taken = bytesByTable(byKey.values());
    Map<String, Long> offered = bytesByTable(all);
    offered
        .entrySet()
        .removeIf(
            run ->
                (double) taken.getOrDefault(run.getKey(), 0L)
                    >= LEAST_SHARE * (double) run.getValue());
    Set<String> useless = offered.keySet();
    byKey.values().removeIf(copy -> useless.contains(tableOf(copy)));
    return !useless.isEmpty()
            && DeadFirstSyncs.delete(new TableFolder(cow.table(), cow.files()), useless)
        ? useless
        : Set.of();
  }

  private Map<String, Long> bytesByTable(Collection<Receipt> copies) {
    Map<String, Long> bytes = new HashMap<>();
    copies.forEach(copy -> bytes.merge(tableOf(copy), copy.bytes(), Long::sum));
    return bytes;
  }

  private String tableOf(Receipt copy) {
    return requireNonNull(cow.files().runOf(copy.location())).table();
  }

  private List<String> openReceiptFiles() {
    List<String> files = cow.files().receiptFiles(cow.io());
    if (files.isEmpty()) {
      return files;
    }
    TableFolder folder = new TableFolder(cow.table(), cow.files());
    Set<String> tables = cow.exists() ? Set.of(cow.files().table()) : folder.neverCreated();
    return files.stream()
        .filter(
            file -> {
              RunFiles run = cow.files().runOf(file);
              return run != null
                  && tables.contains(run.table())
                  && run.base() == cow.files().base()
                  && folder.hasNote(run.runNote());
            })
        .toList();
  }

  private List<Receipt> read(String file) {
    RunFiles run = requireNonNull(cow.files().runOf(file));
    return ReceiptFiles.read(file, cow.io()).stream()
        .filter(copy -> cow.owns(copy.location()))
        .filter(copy -> run.equals(cow.files().runOf(copy.location())))
        .toList();
  }

  private List<Receipt> ifStillThere(Receipt copy) {
    return TableFiles.sizeOf(copy.location(), cow.io()) == copy.bytes() ? List.of(copy) : List.of();
  }
}
