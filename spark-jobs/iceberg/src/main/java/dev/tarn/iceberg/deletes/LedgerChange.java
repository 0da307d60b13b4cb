package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.tarn.iceberg.deletes.Ledger.FileState;
import dev.tarn.iceberg.deletes.Ledger.Rewrite;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one file of a ledger adds to the files before it, replaces or removes. It is stored as JSON,
 * so the names of these components are part of the stored format.
 *
 * @param writtenAt in milliseconds since 1970
 */
// Earlier releases stored a field that is no longer used.
@JsonIgnoreProperties("erasing")
record LedgerChange(
    int format,
    long writtenAt,
    SnapshotListing listing,
    Map<String, FileState> files,
    List<Rewrite> rewrites,
    Set<String> onceShared,
    Set<Integer> hidden,
    Gone gone) {
  static final int FORMAT = 3;

  /** The keys that the ledger no longer has. */
  record Gone(
      Set<String> manifests, Set<String> files, Set<String> rewrites, Set<String> onceShared) {
    static final Gone NOTHING = new Gone(Set.of(), Set.of(), Set.of(), Set.of());

    int count() {
      return manifests.size() + files.size() + rewrites.size() + onceShared.size();
    }
  }

  LedgerChange {
    hidden = requireNonNullElse(hidden, Set.of());
    gone = requireNonNullElse(gone, Gone.NOTHING);
  }

  static LedgerChange between(Ledger before, Ledger now) {
    SnapshotListing listing = now.listing();
    Difference<List<FileEntry>> manifests =
        Difference.of(before.listing().manifests(), listing.manifests());
    Difference<FileState> files = Difference.of(before.files(), now.files());
    Difference<Rewrite> rewrites = Difference.of(before.rewrites(), now.rewrites());
    return new LedgerChange(
        FORMAT,
        System.currentTimeMillis(),
        new SnapshotListing(listing.schemaId(), listing.columns(), manifests.put()),
        files.put(),
        List.copyOf(rewrites.put().values()),
        without(now.onceShared(), before.onceShared()),
        now.hidden(),
        new Gone(
            manifests.gone(),
            files.gone(),
            rewrites.gone(),
            without(before.onceShared(), now.onceShared())));
  }

  /** Returns the ledger that these changes make up. */
  static Ledger applyAll(List<LedgerChange> changes) {
    if (changes.isEmpty()) {
      return Ledger.EMPTY;
    }
    Map<String, List<FileEntry>> manifests = new LinkedHashMap<>();
    Map<String, FileState> files = new HashMap<>();
    Map<String, Rewrite> rewrites = new LinkedHashMap<>();
    Set<String> onceShared = new HashSet<>();
    for (LedgerChange change : changes) {
      change.gone.manifests().forEach(manifests::remove);
      change.gone.files().forEach(files::remove);
      change.gone.rewrites().forEach(rewrites::remove);
      change.gone.onceShared().forEach(onceShared::remove);
      manifests.putAll(change.listing.manifests());
      files.putAll(change.files);
      change.rewrites.forEach(rewrite -> rewrites.put(rewrite.key(), rewrite));
      onceShared.addAll(change.onceShared);
    }
    LedgerChange last = changes.get(changes.size() - 1);
    return new Ledger(
        new SnapshotListing(last.listing.schemaId(), last.listing.columns(), manifests),
        files,
        rewrites,
        onceShared,
        last.hidden,
        List.of());
  }

  /** How many records it has. Even an empty change takes a file, and so counts as one. */
  long weight() {
    return 1L
        + listing.manifests().values().stream().mapToLong(List::size).sum()
        + files.size()
        + rewrites.size()
        + onceShared.size()
        + gone.count();
  }

  private record Difference<V>(Map<String, V> put, Set<String> gone) {
    static <V> Difference<V> of(Map<String, V> before, Map<String, V> now) {
      Map<String, V> put = new LinkedHashMap<>();
      int inBoth = 0;
      for (Map.Entry<String, V> entry : now.entrySet()) {
        V then = before.get(entry.getKey());
        inBoth += then == null ? 0 : 1;
        if (!Objects.equals(entry.getValue(), then)) {
          put.put(entry.getKey(), entry.getValue());
        }
      }
      return new Difference<>(
          put, inBoth == before.size() ? Set.of() : without(before.keySet(), now.keySet()));
    }
  }

  private static Set<String> without(Set<String> these, Set<String> others) {
    return these.stream().filter(key -> !others.contains(key)).collect(Collectors.toSet());
  }
}
