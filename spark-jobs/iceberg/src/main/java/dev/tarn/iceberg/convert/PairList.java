package dev.tarn.iceberg.convert;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.iceberg.convert.pairs.EarlierCowTables;
import dev.tarn.iceberg.convert.pairs.LostSources;
import dev.tarn.iceberg.convert.pairs.SeenTables;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.convert.pairs.UnknownColumns;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.catalog.Unmatched;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.SkipReasons;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSError;
import org.jspecify.annotations.Nullable;

/** A job's entries, expanded into the pairs to sync and the results that need no sync. */
final class PairList {
  private final LakeCatalogs catalogs;
  private final SeenTables seen;
  private final LostSources lost;
  private final EarlierCowTables earlier;
  private final UnknownColumns unknownColumns;
  private final Set<String> namedPairs = new HashSet<>();
  private final Set<String> namedTargets = new HashSet<>();
  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();
  private final SyncOptions options;
  private final List<KnownPair> known;
  private final Map<String, TablePair> pairs = new LinkedHashMap<>();
  private final Map<String, ConversionResult> settled = new LinkedHashMap<>();

  private PairList(LakeCatalogs catalogs, ConversionSpec spec, List<SyncEntry> entries) {
    this.catalogs = catalogs;
    this.seen =
        new SeenTables(
            catalogs,
            entries.stream()
                .map(spec.options()::forEntry)
                .filter(SyncOptions::ofSchema)
                .map(SyncOptions::pair)
                .toList(),
            spec.options().verify());
    this.lost = new LostSources(catalogs, seen);
    this.earlier = new EarlierCowTables(seen, spec, entries);
    this.unknownColumns = new UnknownColumns(seen);
    this.options = spec.options();
    this.known = spec.knownPairs();
  }

  /** A table's own entry wins over its schema's entry, so that it can have other options. */
  static PairList expand(
      List<SyncEntry> entries, ConversionSpec spec, LakeCatalogs catalogs, Executor threads) {
    PairList list = new PairList(catalogs, spec, entries);
    Map<TablePair, CompletableFuture<@Nullable ConversionResult>> named = new LinkedHashMap<>();
    for (SyncEntry entry : entries) {
      String table = entry.morTable();
      if (table != null) {
        TablePair pair = TablePair.of(entry, table, spec.options());
        list.namedPairs.add(pair.key());
        list.namedTargets.add(pair.target().key());
        named.put(
            pair,
            CompletableFuture.supplyAsync(
                () -> entry.ofSchema() ? list.resultIfRefused(entry, pair) : null, threads));
      }
    }
    named.forEach((pair, result) -> list.add(pair, result.join()));
    entries.stream()
        .filter(entry -> entry.morTable() == null)
        .forEach(entry -> list.addSchema(entry, threads));
    list.refuseCollisions();
    return list;
  }

  List<TablePair> pairs() {
    return List.copyOf(pairs.values());
  }

  /** Skipped and failed tables, by the key of their result. */
  Map<String, ConversionResult> settled() {
    return settled;
  }

  /** Of entries that select nothing, and of renamed sources that get a second CoW table. */
  List<String> warnings() {
    return warnings.stream().sorted().toList();
  }

  LostSources lost() {
    return lost;
  }

  private void addSchema(SyncEntry entry, Executor threads) {
    Map<String, CompletableFuture<@Nullable ConversionResult>> unsynced = new LinkedHashMap<>();
    TableFailure listingFailure = null;
    try {
      LakeCatalog catalog = catalogs.get(entry.catalog());
      for (String table : seen.tablesOf(entry.catalog(), entry.schema())) {
        unsynced.put(
            table, CompletableFuture.supplyAsync(() -> resultIfNotSynced(entry, table), threads));
      }
      for (String view : catalog.views(entry.schema())) {
        unsynced.put(
            view, CompletableFuture.completedFuture(skipped(entry, view, SkipReasons.VIEW)));
      }
      warnings.addAll(
          Unmatched.warnings(
              entry.catalog(),
              entry.schema(),
              unsynced.keySet(),
              entry.exclude(),
              entry.include()));
    } catch (RuntimeException e) {
      listingFailure = TableFailure.of(e);
      String schema = entry.catalog() + "." + entry.schema();
      settled.put(
          schema
              + " -> "
              + (entry.cowCatalog().equals(entry.catalog()) ? "" : entry.cowCatalog() + ".")
              + entry.cowSchema(),
          withoutTarget(entry, null).fail("list the tables of " + schema, e));
    }
    // The checks use the CoW tables that the listing has loaded, so they wait for all of it.
    unsynced.values().forEach(CompletableFuture::join);
    Map<TablePair, CompletableFuture<@Nullable ConversionResult>> results = new LinkedHashMap<>();
    unsynced.forEach(
        (table, result) -> {
          TablePair pair = TablePair.of(entry, table, options);
          if (!namedPairs.contains(pair.key())) {
            results.put(
                pair,
                result.join() != null
                    ? result
                    : CompletableFuture.supplyAsync(() -> resultIfRefused(entry, pair), threads));
          }
        });
    results.forEach((pair, result) -> add(pair, result.join()));
    Set<String> listed =
        unsynced.keySet().stream()
            .map(table -> entry.source(table).key())
            .collect(Collectors.toSet());
    for (KnownPair pair : known) {
      if (isInSchemas(pair, entry) && entry.excluding(pair.source().table()) == null) {
        failIfLost(entry, pair, listed.contains(pair.source().key()), listingFailure);
      }
    }
  }

  private static boolean isInSchemas(KnownPair pair, SyncEntry entry) {
    return entry.source(pair.source().table()).equals(pair.source())
        && entry.cowCatalog().equals(pair.target().catalog())
        && entry.cowSchema().equals(pair.target().schema());
  }

  /**
   * Fails a known pair that the schema's entry can no longer sync. The entry never syncs a CoW
   * table that has a name of its own, so such a pair fails only if its source is gone.
   *
   * @param listingFailure why the schema could not be listed, if so
   */
  private void failIfLost(
      SyncEntry entry, KnownPair known, boolean listed, @Nullable TableFailure listingFailure) {
    TablePair pair = new TablePair(known.source(), known.target(), null, options.forEntry(entry));
    boolean hasOwnName = !entry.target(known.source().table()).equals(known.target());
    ConversionResult result = settled.get(pair.key());
    if (pairs.containsKey(pair.key()) || namedTargets.contains(pair.target().key())) {
      return;
    }
    if (listingFailure != null && listingFailure.code() == ErrorCode.SCHEMA_NOT_FOUND) {
      failAsGone(pair, listingFailure.code(), String.valueOf(listingFailure.getMessage()));
    } else if (listingFailure != null) {
      if (!hasOwnName) {
        fail(pair, listingFailure.code(), String.valueOf(listingFailure.getMessage()));
      }
    } else if (!listed) {
      failAsGone(
          pair,
          ErrorCode.TABLE_NOT_FOUND,
          "its schema no longer has it. Drop the CoW table, or forget the pair.");
    } else if (result != null && result.status() == SyncStatus.SKIPPED) {
      fail(pair, ErrorCode.SOURCE_SKIPPED, "its schema's job passed it over. " + result.message());
    }
  }

  private void failAsGone(TablePair pair, ErrorCode code, String reason) {
    if (!lost.isCarriedOn(pair)) {
      fail(pair, code, requireNonNullElse(lost.whereIs(pair), reason));
    }
  }

  private void add(TablePair pair, @Nullable ConversionResult result) {
    if (result == null) {
      pairs.putIfAbsent(pair.key(), pair);
    } else if (!pairs.containsKey(pair.key())) {
      settled.put(pair.key(), result);
    }
  }

  /** Returns the result of a table that is skipped or has failed, or null if it is to be synced. */
  private @Nullable ConversionResult resultIfNotSynced(SyncEntry entry, String table) {
    try {
      String reason = reasonToSkip(entry, table);
      return reason == null ? null : skipped(entry, table, reason);
    } catch (Exception | FSError | LinkageError | OutOfMemoryError e) {
      return ResultBuilder.failed(TablePair.of(entry, table, options), e);
    }
  }

  /** The same for a table that a schema's entry has selected, now or when following narrowed it. */
  private @Nullable ConversionResult resultIfRefused(SyncEntry entry, TablePair pair) {
    try {
      new ScopeCheck(catalogs.scopes()).ofPair(pair);
      EarlierCowTables.Earlier table = earlier.of(pair);
      if (table != null && table.kind() == EarlierCowTables.Kind.KEPT && entry.morTable() == null) {
        return skipped(entry, pair.source().table(), table.message());
      }
      // Following would ask again at once for a table that is only skipped.
      if (table != null && table.kind() != EarlierCowTables.Kind.FROZEN) {
        throw ErrorCode.SOURCE_SKIPPED.because(
            "its schema's job passed it over. " + table.message());
      }
      unknownColumns.requireNone(entry, pair);
      if (table != null) {
        warnings.add(table.message());
      }
      return null;
    } catch (Exception | FSError | LinkageError | OutOfMemoryError e) {
      return ResultBuilder.failed(pair, e);
    }
  }

  /** Returns why a whole-schema entry skips the table, or null if it converts it. */
  private @Nullable String reasonToSkip(SyncEntry entry, String name) {
    String glob = entry.excluding(name);
    if (glob != null) {
      return "It is excluded by '" + glob + "'.";
    }
    LoadedTable table = seen.load(entry.source(name));
    if (table == null) {
      return SkipReasons.NOT_ICEBERG;
    }
    if (SourceTables.isMadeByTarn(table)) {
      return SkipReasons.TARNS_OWN;
    }
    String branch = options.forEntry(entry).pair().branch();
    LoadedTable source = branch == null ? table : table.at(branch);
    boolean hasBranch = SourceVersion.isOnBranch(source);
    if ((hasBranch && (entry.includes(name) || source.isMergeOnRead()))
        || wasConverted(entry, name)) {
      return null;
    }
    return hasBranch
        ? SkipReasons.NOT_MERGE_ON_READ + " To convert it anyway, name it in include."
        : "It has no branch '" + branch + "'.";
  }

  private boolean wasConverted(SyncEntry entry, String name) {
    SeenTables.Cow cow = seen.cow(entry.target(name));
    return cow != null && cow.source().key().equals(entry.source(name).key());
  }

  private ConversionResult skipped(SyncEntry entry, String table, String reason) {
    return withoutTarget(entry, table).end(SyncStatus.SKIPPED, List.of(reason));
  }

  private ResultBuilder withoutTarget(SyncEntry entry, @Nullable String table) {
    return new ResultBuilder(
        entry.catalog(),
        entry.schema(),
        table,
        entry.cowCatalog(),
        entry.cowSchema(),
        null,
        options.forEntry(entry).pair().wantedMethod());
  }

  private void refuseCollisions() {
    Set<String> sources =
        pairs.values().stream().map(pair -> pair.source().key()).collect(Collectors.toSet());
    Map<String, TablePair> byTarget = new HashMap<>();
    Map<String, TablePair> byFolder = new HashMap<>();
    for (TablePair pair : new ArrayList<>(pairs.values())) {
      TablePair sameTarget = byTarget.putIfAbsent(pair.target().key(), pair);
      TablePair sameFolder =
          pair.location() == null
              ? null
              : byFolder.putIfAbsent(TableFiles.comparable(pair.location()), pair);
      if (sources.contains(pair.target().key())) {
        refuse(pair, "its CoW table %s is also a source.".formatted(pair.target()));
      } else if (sameTarget != null) {
        refuse(
            pair, "%s has the same CoW table, %s.".formatted(sameTarget.source(), pair.target()));
      } else if (sameFolder != null) {
        refuse(pair, "%s has the same cowLocation.".formatted(sameFolder.source()));
      }
    }
  }

  private void refuse(TablePair pair, String reason) {
    pairs.remove(pair.key());
    fail(pair, ErrorCode.TARGET_COLLISION, reason);
  }

  private void fail(TablePair pair, ErrorCode code, String reason) {
    settled.put(pair.key(), ResultBuilder.failed(pair, code.because(reason)));
  }
}
