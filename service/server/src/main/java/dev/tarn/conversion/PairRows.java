package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncEntry;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Finds the stored pairs that a conversion's entries stand for, to read or to change them. */
@Component
record PairRows(StoredPairs stored, EntityManager entities, JsonMapper json) {
  /** The pairs whose source an entry names, by itself or by its schema. They are not locked. */
  List<StoredPair> ofSources(String engine, SyncEntries entries) {
    Map<Boolean, List<SyncEntry>> isWhole =
        entries.all().stream()
            .collect(Collectors.partitioningBy(entry -> entry.morTable() == null));
    List<SyncEntry> tables = requireNonNull(isWhole.get(false));
    return detached(
        stored.findBySource(
            engine,
            schemas(requireNonNull(isWhole.get(true))),
            schemas(tables),
            tables.stream().map(SyncEntry::morTable).toArray(String[]::new)));
  }

  /** The pairs that choose columns, a branch or tags: with these CoW tables or, given none, all. */
  List<StoredPair> choosing(String engine, List<PairName> names) {
    return detached(
        stored.findChoosing(
            engine, names.stream().map(PairName::targetKey).toArray(String[]::new)));
  }

  List<StoredPair> ofEngine(String engine) {
    return detached(stored.findByEngine(engine));
  }

  // Otherwise a later read under a lock would return them as they are now.
  List<StoredPair> detached(List<StoredPair> pairs) {
    pairs.forEach(entities::detach);
    return pairs;
  }

  private static String[] schemas(List<SyncEntry> entries) {
    return entries.stream()
        .map(entry -> entry.schema().toString())
        .distinct()
        .toArray(String[]::new);
  }

  private record NewRow(PairName name, Method method) {}

  /** Locks those of the pairs that are listed. */
  List<StoredPair> lock(String engine, List<PairName> names) {
    return stored.lock(
        engine, json.writeValueAsString(names.stream().map(name -> Map.of("name", name)).toList()));
  }

  /** Locks each item's pair, which is added if it is new, and applies the item to it. */
  <T> void change(
      String engine,
      SyncEntries entries,
      List<T> items,
      Function<T, PairName> nameOf,
      BiConsumer<StoredPair, T> apply) {
    String rows =
        json.writeValueAsString(
            items.stream()
                .map(nameOf)
                .map(name -> new NewRow(name, entries.optionsOf(name).methodIfNew()))
                .toList());
    stored.addNew(engine, rows);
    Map<String, List<T>> byTarget =
        items.stream().collect(Collectors.groupingBy(item -> nameOf.apply(item).targetKey()));
    for (StoredPair pair : stored.lock(engine, rows)) {
      for (T item : requireNonNull(byTarget.get(pair.name().targetKey()))) {
        pair.asked(entries.optionsOf(nameOf.apply(item)).pair());
        apply.accept(pair, item);
      }
    }
    entities.flush();
  }
}
