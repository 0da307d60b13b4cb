package dev.tarn.iceberg.convert.pairs;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.LastOptions;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the CoW tables that a source got under another name, before a schema's entry makes it a
 * second one. It looks only for a source that the entry has not synced yet.
 */
public final class EarlierCowTables {
  /** What an earlier table means for the new one, the gravest first. */
  public enum Kind {
    /** It goes on under the source's new name, or this job is to carry it on. */
    KEPT,
    LEAVES_OUT_COLUMNS,
    FROZEN
  }

  /** The message is one or more sentences. */
  public record Earlier(Kind kind, String message) {}

  private final SeenTables seen;
  private final List<KnownPair> known;
  private final List<TableName> listedByService;
  private final List<SyncEntry> entries;
  private final Map<Boolean, List<SeenTables.Seen>> candidates = new HashMap<>();
  private @Nullable TableFailure unreadable;

  public EarlierCowTables(SeenTables seen, ConversionSpec spec, List<SyncEntry> entries) {
    this.seen = seen;
    this.entries = entries;
    this.known = spec.knownPairs();
    this.listedByService =
        spec.lastOptions().stream()
            .filter(last -> last.options().choosesColumns())
            .map(LastOptions::target)
            .toList();
  }

  /** Null if the pair's source has none. */
  public @Nullable Earlier of(TablePair pair) {
    SeenTables.Cow own = seen.cow(pair.target());
    SeenTables.Seen source = seen.get(pair.source());
    if (source == null || (own != null && source.uuid().equals(own.lastSource()))) {
      return null;
    }
    return madeFrom(source.uuid(), /* tookAName= */ own != null).stream()
        .filter(table -> !table.name().key().equals(pair.target().key()))
        .map(table -> judge(source, table.name(), requireNonNull(table.cow())))
        .filter(Objects::nonNull)
        // A name that already has a CoW table gets no second one.
        .filter(earlier -> own == null || earlier.kind() == Kind.LEAVES_OUT_COLUMNS)
        .min(Comparator.comparing(Earlier::kind))
        .orElse(null);
  }

  private @Nullable Earlier judge(SeenTables.Seen source, TableName name, SeenTables.Cow cow) {
    String entry = LostSources.entryFor(source.name(), name);
    TableName oldName =
        new TableName(source.name().catalog(), cow.source().schema(), cow.source().table());
    boolean isItsSource = source.uuid().equals(cow.lastSource());
    if (isItsSource && oldName.key().equals(source.name().key())) {
      return cow.formerName() == null
          ? null
          : new Earlier(
              Kind.KEPT,
              "It was renamed and keeps its CoW table %s, which the entry %s syncs."
                  .formatted(name, entry));
    }
    if (entries.stream().anyMatch(other -> names(other, source.name(), name))) {
      return new Earlier(
          Kind.KEPT,
          "It was renamed and keeps its CoW table %s, which has an entry of its own."
              .formatted(name));
    }
    // A table that was registered under a second name has the uuid of the first.
    SeenTables.Seen old = seen.get(oldName);
    boolean canCarryOn = isItsSource && (old == null || !old.uuid().equals(source.uuid()));
    if (cow.choosesColumns()) {
      return new Earlier(
          Kind.LEAVES_OUT_COLUMNS,
          "Under another name it got the CoW table %s, which leaves out columns that a new one could show. "
                  .formatted(name)
              + (canCarryOn
                  ? "To carry that table on, give the entry %s.".formatted(entry)
                  : "Give it an entry of its own with the columns to show, or exclude it."));
    }
    return canCarryOn
        ? new Earlier(
            Kind.FROZEN,
            "%s was renamed, and gets a new CoW table. Its old one, %s, is no longer synced. Drop it, or carry it on with the entry %s."
                .formatted(source.name(), name, entry))
        : null;
  }

  private static boolean names(SyncEntry entry, TableName source, TableName target) {
    String table = entry.morTable();
    return table != null
        && entry.source(table).key().equals(source.key())
        && entry.target(table).key().equals(target.key());
  }

  /**
   * The CoW tables that were made from this source.
   *
   * @param tookAName whether the source has replaced another table, as when two are swapped
   */
  private synchronized List<SeenTables.Seen> madeFrom(String uuid, boolean tookAName) {
    if (unreadable == null) {
      try {
        return candidates.computeIfAbsent(tookAName, this::load).stream()
            .filter(table -> requireNonNull(table.cow()).sources().contains(uuid))
            .toList();
      } catch (RuntimeException e) {
        TableFailure cause = TableFailure.of(e);
        unreadable =
            cause
                .code()
                .because(
                    "it may be a renamed table whose CoW table leaves columns out, and looking for that failed: "
                        + cause.getMessage(),
                    e);
      }
    }
    throw unreadable;
  }

  /** Following makes many jobs of first syncs, so those do not load the whole schema. */
  private List<SeenTables.Seen> load(boolean wholeSchemas) {
    Set<TableName> names = new LinkedHashSet<>(listedByService);
    known.forEach(pair -> names.add(pair.target()));
    for (SyncEntry entry : entries) {
      if (entry.morTable() == null || (entry.ofSchema() && wholeSchemas)) {
        listed(entry.cowCatalog(), entry.cowSchema())
            .forEach(
                table -> names.add(new TableName(entry.cowCatalog(), entry.cowSchema(), table)));
      } else if (entry.ofSchema()) {
        names.addAll(withoutSource(entry));
      } else {
        names.add(entry.target(entry.morTable()));
      }
    }
    Set<TableName> mustLoad = Set.copyOf(listedByService);
    return TableFiles.flatMapInParallel(
        List.copyOf(names), name -> cowTable(name, mustLoad.contains(name)));
  }

  /** The CoW tables with a default name whose source is not listed. It loads none. */
  private List<TableName> withoutSource(SyncEntry entry) {
    Set<String> expected =
        listed(entry.catalog(), entry.schema()).stream()
            .map(table -> table + SyncEntry.COW_SUFFIX)
            .collect(Collectors.toSet());
    return listed(entry.cowCatalog(), entry.cowSchema()).stream()
        .filter(table -> table.endsWith(SyncEntry.COW_SUFFIX) && !expected.contains(table))
        .map(table -> new TableName(entry.cowCatalog(), entry.cowSchema(), table))
        .toList();
  }

  private List<String> listed(String catalog, Namespace schema) {
    try {
      return seen.tablesOf(catalog, schema);
    } catch (RuntimeException e) {
      return emptyUnlessPassing(e);
    }
  }

  private List<SeenTables.Seen> cowTable(TableName name, boolean leavesOutColumns) {
    try {
      return Stream.ofNullable(seen.get(name)).filter(table -> table.cow() != null).toList();
    } catch (RuntimeException e) {
      if (leavesOutColumns) {
        throw e;
      }
      return name.table().endsWith(SyncEntry.COW_SUFFIX) ? emptyUnlessPassing(e) : List.of();
    }
  }

  /** What is missing, broken or hidden for good must not stop every new table. */
  private static <T> List<T> emptyUnlessPassing(RuntimeException e) {
    if (TableFailure.of(e).code().mayPass()) {
      throw e;
    }
    return List.of();
  }
}
