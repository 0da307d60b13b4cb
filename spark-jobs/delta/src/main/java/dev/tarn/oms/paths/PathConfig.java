package dev.tarn.oms.paths;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.contract.oms.SourcePattern;
import dev.tarn.driver.JobFailure;
import dev.tarn.driver.storage.MissingJar;
import dev.tarn.oms.results.ItemError;
import dev.tarn.oms.results.Results;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Turns {@code sourceconfig} into {@code pathconfig}, and that into streams. */
public final class PathConfig {
  private static final String NOT_FOUND = "SOURCE_NOT_FOUND";

  private final Store store;
  private final OmsSpec spec;
  private final Finder finder;
  private final Results results;
  private List<SourceRow> sources;
  private boolean truncates;

  /** The sources that have no table yet, or whose search failed and may succeed later. */
  private final List<SourceRow> awaited = new ArrayList<>();

  private @Nullable List<PathRow> configured;

  public PathConfig(Store store, OmsSpec spec, AllowedRoots roots, Scopes scopes, Results results) {
    this.store = store;
    this.spec = spec;
    this.finder = new Finder(store, roots, scopes);
    this.results = results;
    this.sources = syncSources(store, spec);
    this.truncates = spec.truncatePathConfig();
  }

  /** Writes the API's sources to {@code sourceconfig}. */
  public static void saveSources(Store store, OmsSpec spec) {
    if (spec.registration() != null) {
      syncSources(store, spec);
    }
  }

  private static List<SourceRow> syncSources(Store store, OmsSpec spec) {
    return SourceRow.sync(
        store, spec.registration() == null ? null : spec.registration().sources());
  }

  /** Looks for the tables of every source. One that fails keeps its rows, and stops no other. */
  public void configure() {
    if (sources.isEmpty()) {
      results.warn(
          "The store has no sources. Add some through the API, or insert them into "
              + store.name(OmsTable.SOURCE_CONFIG)
              + ".");
    }
    Map<String, PathRow> found = new TreeMap<>();
    Set<String> failed = new HashSet<>();
    awaited.clear();
    for (SourceRow source : sources) {
      List<PathRow> rows = new ArrayList<>();
      ItemError failure = resolve(source, rows);
      boolean empty = failure != null && failure.code().equals(NOT_FOUND);
      if (empty && spec.continuous()) {
        results.awaited(source.path());
      } else {
        results.source(source.path(), source.skip(), rows.size(), failure);
      }
      if (empty || (failure != null && failure.code().equals(ItemError.STORAGE_FAILED))) {
        awaited.add(source);
      }
      if (failure != null) {
        failed.add(source.path());
      } else if (rows.isEmpty()) {
        results.warn(
            "The skipped source '%s' matches no Delta table within the job's scopes, so it leaves none out."
                .formatted(source.path()));
      }
      rows.forEach(row -> found.merge(row.path(), row, PathRow::merge));
    }
    Change.retrying(() -> save(found, failed));
    truncates = false;
    for (PathRow row : found.values()) {
      name(row.path(), row);
      if ((row.skip() || !spec.step().ingests()) && isInScope(row)) {
        results.configured(row.path(), row.skip());
      }
    }
  }

  /** Reads {@code sourceconfig} again, for the rows that users have written since. */
  void reload() {
    sources = SourceRow.sync(store, null);
  }

  /** Whether a source that had no table at the last {@link #configure} has one now. */
  boolean hasNewTables() {
    return awaited.stream().anyMatch(source -> resolve(source, new ArrayList<>()) == null);
  }

  private @Nullable ItemError resolve(SourceRow source, List<PathRow> rows) {
    String cannot = "Cannot use the source '" + source.path() + "'";
    try {
      SourceRow.level(source.parameters());
      SourcePattern pattern = SourcePattern.parse(source.path());
      Scope missing = finder.scoped().missingFor(pattern, store.storage());
      if (missing != null) {
        return source.skip()
            ? null
            : ItemError.of("FORBIDDEN", cannot + ": it needs the scope " + missing + ".");
      }
      for (Finder.Found table : finder.tables(pattern)) {
        rows.add(PathRow.foundFor(source, table));
      }
      return rows.isEmpty() && !source.skip()
          ? ItemError.of(
              NOT_FOUND,
              cannot
                  + ": it does not exist, or holds no Delta table under the engine's allowed-roots and within the job's scopes.")
          : null;
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      return ItemError.of(
          "BAD_SOURCE",
          cannot + ": " + requireNonNullElse(MissingJar.adviceFor(e), e.getMessage()));
    } catch (Exception e) {
      // The metastore's exceptions are checked, and undeclared.
      return ItemError.storage(cannot, e);
    }
  }

  private void save(Map<String, PathRow> found, Set<String> failed) {
    TableState state = store.table(OmsTable.PATH_CONFIG).now();
    List<Row> before = state.rows();
    if (!truncates) {
      before.stream()
          .map(PathRow::of)
          .filter(PathRow::isSkippedByUser)
          .forEach(row -> found.put(row.path(), row));
    }
    Map<String, PathRow> missing = new TreeMap<>(found);
    List<Row> rows = new ArrayList<>();
    for (Row row : before) {
      PathRow old = PathRow.of(row);
      boolean unchanged = missing.remove(old.path(), old);
      boolean stays =
          old.source() == null
              || (failed.contains(old.source())
                  && !found.containsKey(old.path())
                  && isInScope(old));
      if (unchanged || (stays && !truncates)) {
        rows.add(row);
      }
    }
    configured = Stream.concat(rows.stream().map(PathRow::of), missing.values().stream()).toList();
    if (!missing.isEmpty() || rows.size() < before.size()) {
      missing.values().forEach(row -> rows.add(row.toRow(state.version() + 1)));
      state.change().replaceWith(rows);
    }
  }

  Watchlist watchlist() throws IOException {
    List<PathRow> rows =
        configured != null
            ? configured
            : store.table(OmsTable.PATH_CONFIG).now().rows().stream().map(PathRow::of).toList();
    Map<Path, Wildcard> wildcards = new HashMap<>();
    Set<Path> skipped = new HashSet<>();
    for (PathRow row : rows) {
      try {
        Path table = store.storage().qualified(row.path());
        name(table.toString(), row);
        if (row.skip()) {
          skipped.add(table);
        } else {
          wildcards.put(table, Wildcard.around(table, SourceRow.level(row.parameters())));
        }
      } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
        String message = "Cannot use the path '" + row.path() + "': " + e.getMessage();
        results.source(row.path(), row.skip(), 0, ItemError.of("BAD_SOURCE", message));
      } catch (IOException | RuntimeException | LinkageError e) {
        // Should its storage work later in this job, no other row's wildcard may take it in.
        skipped.add(new Path(row.path()));
        String cannot = "Cannot use the path '" + row.path() + "'";
        results.source(row.path(), row.skip(), 0, ItemError.storage(cannot, e));
      }
    }
    List<Predicate<Path>> exclusions = exclusions();
    Predicate<Path> admits =
        table ->
            !skipped.contains(table)
                && exclusions.stream().noneMatch(excluded -> excluded.test(table))
                && finder.permits(table);
    wildcards.keySet().removeIf(admits.negate());

    Set<Wildcard> widerOnes =
        spec.ingest().consolidate() ? Set.copyOf(wildcards.values()) : Set.of();
    Map<Wildcard, Set<Path>> streams = new TreeMap<>(Comparator.comparing(Wildcard::toString));
    wildcards.forEach(
        (table, wildcard) ->
            streams
                .computeIfAbsent(wildcard.widestIn(widerOnes), key -> new HashSet<>())
                .add(table));
    return new Watchlist(streams, admits, finder.scoped()::coversPartOf);
  }

  // Not knowing what to skip stops the job: going on could read a table that must stay out.
  private List<Predicate<Path>> exclusions() throws IOException {
    List<Predicate<Path>> exclusions = new ArrayList<>();
    for (SourceRow source : sources.stream().filter(SourceRow::skip).toList()) {
      try {
        exclusions.add(finder.matcher(SourcePattern.parse(source.path())));
      } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
        throw JobFailure.userError(
            "BAD_SOURCE",
            "Cannot tell which tables to skip for '" + source.path() + "': " + e.getMessage());
      }
    }
    return exclusions;
  }

  private boolean isInScope(PathRow row) {
    return finder.scoped().coversTable(row.path());
  }

  private void name(String path, PathRow row) {
    if (row.qualifiedName() != null) {
      results.name(path, row.qualifiedName());
    }
  }
}
