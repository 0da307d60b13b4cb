package dev.tarn.insights;

import static java.time.ZoneOffset.UTC;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;

import dev.tarn.contract.oms.OmsCommit;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out activity, writers and growth from lists of commits, as the manual defines them. */
record Oracle(List<Table> store, Question asked) {

  /**
   * A table, with its commits in the order of their versions.
   *
   * @param sizes the commits that growth knows, which may begin before the history
   */
  record Table(
      String puid,
      String database,
      String name,
      List<OmsCommit> history,
      List<OmsCommit> sizes,
      Instant goneAt) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Table table && puid.equals(table.puid);
    }

    @Override
    public int hashCode() {
      return puid.hashCode();
    }
  }

  /** Null stands for a parameter that is left out. */
  record Question(
      Instant from, Instant to, String interval, String database, String table, int limit) {}

  private record Entry(Table table, OmsCommit commit) {}

  private record Size(long bytes, long files) {}

  private static final Comparator<Table> BY_NAME =
      comparing(Table::database).thenComparing(Table::name);

  Map<String, Object> activity() {
    return object(
        "interval", asked.interval(),
        "periods",
            groups(entries(), entry -> start(entry.commit().timestamp())).entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(group -> written(group.getValue(), "start", group.getKey().toString()))
                .toList(),
        "tables",
            busiest(entries(), Entry::table, BY_NAME)
                .limit(asked.limit())
                .map(group -> named(group.getKey(), written(group.getValue())))
                .toList(),
        "databases",
            busiest(entries(), entry -> entry.table().database(), String::compareTo)
                .limit(asked.limit())
                .map(group -> written(group.getValue(), "database", group.getKey()))
                .toList(),
        "operations",
            busiest(entries(), entry -> entry.commit().operation(), String::compareTo)
                .map(group -> written(group.getValue(), "operation", group.getKey()))
                .toList(),
        "slowestWrites", topWrites(OmsCommit::durationMs),
        "largestWrites",
            topWrites(c -> c.dataChange() && c.bytesWritten() > 0 ? c.bytesWritten() : null));
  }

  Map<String, Object> writers() {
    return object(
        "users", writers(OmsCommit::user),
        "clusters", writers(OmsCommit::cluster),
        "engines", writers(OmsCommit::engine));
  }

  Map<String, Object> growth() {
    List<Table> known = tables().filter(table -> !series(table).isEmpty()).toList();
    Comparator<List<Table>> largest = comparing(this::lastBytes, reverseOrder());
    return object(
        "interval", asked.interval(),
        "total", points(known),
        "databases",
            groups(known, Table::database).values().stream()
                .sorted(largest.thenComparing(group -> group.get(0).database()))
                .limit(asked.limit())
                .map(group -> object("database", group.get(0).database(), "points", points(group)))
                .toList(),
        "tables",
            known.stream()
                .map(List::of)
                .sorted(largest.thenComparing(one -> one.get(0), BY_NAME))
                .limit(asked.limit())
                .map(one -> named(one.get(0), object("points", points(one))))
                .toList());
  }

  private List<Map<String, Object>> writers(Function<OmsCommit, String> name) {
    return busiest(entries(), entry -> name.apply(entry.commit()), String::compareTo)
        .limit(asked.limit())
        .map(group -> writer(group.getKey(), group.getValue()))
        .toList();
  }

  private Map<String, Object> writer(String name, List<Entry> own) {
    Instant last =
        own.stream().map(entry -> entry.commit().timestamp()).max(naturalOrder()).orElseThrow();
    List<Map<String, Object>> tables =
        busiest(own, Entry::table, BY_NAME)
            .map(group -> named(group.getKey(), object("commits", group.getValue().size())))
            .toList();
    return written(
        own,
        "name",
        name,
        "lastCommitAt",
        last.toString(),
        "tableCount",
        tables.size(),
        "tables",
        tables.stream().limit(asked.limit()).toList());
  }

  private List<Map<String, Object>> topWrites(Function<OmsCommit, Long> measure) {
    Comparator<OmsCommit> order =
        comparing(measure, reverseOrder())
            .thenComparing(OmsCommit::timestamp, reverseOrder())
            .thenComparing(OmsCommit::puid)
            .thenComparing(OmsCommit::version, reverseOrder());
    return entries().stream()
        .filter(entry -> measure.apply(entry.commit()) != null)
        .sorted(comparing(Entry::commit, order))
        .limit(asked.limit())
        .map(entry -> named(entry.table(), write(entry.commit())))
        .toList();
  }

  private static Map<String, Object> write(OmsCommit commit) {
    return object(
        "incarnation", commit.incarnation(),
        "version", commit.version(),
        "timestamp", commit.timestamp().toString(),
        "operation", commit.operation(),
        "durationMs", commit.durationMs(),
        "rowsWritten", commit.dataChange() ? commit.rowsWritten() : Long.valueOf(0),
        "bytesWritten", commit.dataChange() ? commit.bytesWritten() : 0);
  }

  private static Map<String, Object> written(List<Entry> entries, Object... fields) {
    List<OmsCommit> writes =
        entries.stream().map(Entry::commit).filter(OmsCommit::dataChange).toList();
    long rows =
        writes.stream().map(OmsCommit::rowsWritten).filter(Objects::nonNull).reduce(0L, Long::sum);
    boolean unknown = rows == 0 && writes.stream().anyMatch(write -> write.rowsWritten() == null);
    Map<String, Object> item = object(fields);
    item.put("commits", entries.size());
    item.put("rowsWritten", unknown ? null : rows);
    item.put("bytesWritten", writes.stream().mapToLong(OmsCommit::bytesWritten).sum());
    return item;
  }

  /** The table's size at the end of each period in which it has news. */
  private NavigableMap<Instant, Size> series(Table table) {
    NavigableMap<Instant, Size> series = new TreeMap<>();
    if (table.goneAt() != null && isBeforeEnd(table.goneAt())) {
      series.put(startWithin(table.goneAt()), new Size(0, 0));
    }
    Instant time = Instant.MAX;
    for (int i = table.sizes().size() - 1; i >= 0; i--) {
      OmsCommit commit = table.sizes().get(i);
      if (commit.numFiles() != null) {
        time = commit.timestamp().isBefore(time) ? commit.timestamp() : time;
        if (isBeforeEnd(time)) {
          series.putIfAbsent(startWithin(time), new Size(commit.totalBytes(), commit.numFiles()));
        }
      }
    }
    return series;
  }

  private List<Map<String, Object>> points(List<Table> tables) {
    List<NavigableMap<Instant, Size>> all = tables.stream().map(this::series).toList();
    TreeSet<Instant> starts = new TreeSet<>();
    all.forEach(series -> starts.addAll(series.keySet()));
    List<Map<String, Object>> points = new ArrayList<>();
    for (Instant start : starts) {
      List<Size> sizes =
          all.stream()
              .map(series -> series.floorEntry(start))
              .filter(Objects::nonNull)
              .map(Map.Entry::getValue)
              .toList();
      points.add(
          object(
              "start", start.toString(),
              "totalBytes", sizes.stream().mapToLong(Size::bytes).sum(),
              "numFiles", sizes.stream().mapToLong(Size::files).sum()));
    }
    return points;
  }

  private long lastBytes(List<Table> tables) {
    return tables.stream().mapToLong(table -> series(table).lastEntry().getValue().bytes()).sum();
  }

  private Stream<Table> tables() {
    return store.stream()
        .filter(t -> asked.database() == null || asked.database().equalsIgnoreCase(t.database()))
        .filter(
            t ->
                asked.table() == null
                    || Stream.of(t.puid(), t.name(), t.database() + "." + t.name())
                        .anyMatch(asked.table()::equalsIgnoreCase));
  }

  private List<Entry> entries() {
    return tables()
        .flatMap(table -> table.history().stream().map(commit -> new Entry(table, commit)))
        .filter(entry -> !isBeforeStart(entry.commit().timestamp()))
        .filter(entry -> isBeforeEnd(entry.commit().timestamp()))
        .toList();
  }

  private boolean isBeforeStart(Instant time) {
    return asked.from() != null && time.isBefore(asked.from());
  }

  private boolean isBeforeEnd(Instant time) {
    return asked.to() == null || time.isBefore(asked.to());
  }

  private Instant startWithin(Instant time) {
    return start(isBeforeStart(time) ? asked.from() : time);
  }

  private Instant start(Instant time) {
    OffsetDateTime day = time.truncatedTo(ChronoUnit.DAYS).atOffset(UTC);
    return switch (asked.interval()) {
      case "month" -> day.withDayOfMonth(1).toInstant();
      case "week" -> day.with(DayOfWeek.MONDAY).toInstant();
      default ->
          time.truncatedTo(ChronoUnit.valueOf(asked.interval().toUpperCase(Locale.ROOT) + "S"));
    };
  }

  private static <K> Stream<Map.Entry<K, List<Entry>>> busiest(
      List<Entry> entries, Function<Entry, K> key, Comparator<K> order) {
    Comparator<Map.Entry<K, List<Entry>>> most = comparing(group -> -group.getValue().size());
    return groups(entries, key).entrySet().stream()
        .sorted(most.thenComparing(Map.Entry::getKey, nullsLast(order)));
  }

  /** A key may be null. */
  private static <K, T> Map<K, List<T>> groups(Collection<T> items, Function<T, K> key) {
    Map<K, List<T>> groups = new HashMap<>();
    items.forEach(
        item -> groups.computeIfAbsent(key.apply(item), k -> new ArrayList<>()).add(item));
    return groups;
  }

  private static Map<String, Object> named(Table table, Map<String, Object> item) {
    item.putAll(object("puid", table.puid(), "database", table.database(), "table", table.name()));
    return item;
  }

  private static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }
}
