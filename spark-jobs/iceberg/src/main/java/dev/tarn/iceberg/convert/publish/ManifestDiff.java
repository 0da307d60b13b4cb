package dev.tarn.iceberg.convert.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Changes the CoW table's data or delete manifests to list a wanted set of files, and writes only
 * the manifests that change. Iceberg's own operations would drop each file's first row id and
 * sequence number.
 */
final class ManifestDiff<L extends Listed, F extends ContentFile<F>> {
  private static final int MIN_CAPACITY = 1000;
  private static final int MAX_SMALL_MANIFESTS = 8;

  /** What differs between data files and delete files. */
  record Kind<L, F extends ContentFile<F>>(
      Function<ManifestFile, List<L>> read,
      Adoption<L, F> adoption,
      BiFunction<PartitionSpec, OutputFile, ManifestWriter<F>> newManifest) {}

  interface Adoption<L, F> {
    F adopt(L file, @Nullable Long firstRowId);
  }

  /** The entries to write for one spec. */
  private final class Entries {
    final List<Consumer<ManifestWriter<F>>> live = new ArrayList<>();
    final List<Consumer<ManifestWriter<F>>> deleted = new ArrayList<>();

    /** Many deleted entries get manifests of their own, which no later sync has to read. */
    List<List<Consumer<ManifestWriter<F>>>> byManifest(int capacity) {
      return live.size() + deleted.size() <= capacity
          ? List.of(Stream.concat(live.stream(), deleted.stream()).toList())
          : Stream.concat(
                  Lists.partition(live, capacity).stream(),
                  Lists.partition(deleted, 4 * capacity).stream())
              .toList();
    }
  }

  private final Kind<L, F> kind;
  private final FileAdopter adopter;
  private final SnapshotSummary.Builder changes;

  private final Map<Integer, Entries> entriesBySpec = new TreeMap<>();
  private final Supplier<OutputFile> newFile;
  private final Map<String, Long> addedRowIds = new HashMap<>();
  private final List<L> added = new ArrayList<>();
  private boolean plainAppend = true;

  ManifestDiff(
      Kind<L, F> kind,
      FileAdopter adopter,
      SnapshotSummary.Builder changes,
      Supplier<OutputFile> newFile) {
    this.changes = changes;
    this.newFile = newFile;
    this.kind = kind;
    this.adopter = adopter;
  }

  /** Returns the new snapshot's manifests. */
  List<ManifestFile> apply(List<ManifestFile> current, List<L> wanted, boolean dropsDeleted) {
    Map<String, L> unlisted = new LinkedHashMap<>(2 * wanted.size());
    wanted.forEach(file -> unlisted.put(file.id(), file));
    int capacity = capacityFor(wanted.size());
    Set<ManifestFile> merged = toMerge(current, capacity);

    List<ManifestFile> manifests = new ArrayList<>();
    for (ManifestFile manifest : current) {
      List<L> listed = kind.read().apply(manifest);
      List<@Nullable L> staying = new ArrayList<>(listed.size());
      boolean keep =
          !listed.isEmpty()
              && !(dropsDeleted && manifest.hasDeletedFiles())
              && !merged.contains(manifest);
      for (L file : listed) {
        L stays = unlisted.remove(file.id());
        staying.add(stays);
        keep = keep && isListedAs(file, stays);
      }
      if (keep) {
        manifests.add(manifest);
      } else {
        rewrite(manifest, listed, staying);
      }
    }

    unlisted.values().forEach(this::add);
    manifests.addAll(write(capacity));
    return manifests;
  }

  private void rewrite(ManifestFile manifest, List<L> listed, List<@Nullable L> staying) {
    for (int i = 0; i < listed.size(); i++) {
      L stays = staying.get(i);
      if (stays == null) {
        delete(listed.get(i));
      } else {
        carryOver(listed.get(i), stays, manifest.snapshotId());
      }
    }
  }

  /** The files that the parent does not list. */
  List<L> added() {
    return added;
  }

  /** Whether no file was deleted. */
  boolean isPlainAppend() {
    return plainAppend;
  }

  /** Whether a file was added or deleted. */
  boolean hasChanged() {
    return !plainAppend || !added.isEmpty();
  }

  // A wanted file without a row id or sequence number keeps those that it is listed with. The spec
  // must match too, because a delete file applies only to data files of its own spec.
  private boolean isListedAs(L listed, @Nullable L wanted) {
    return wanted != null
        && adopter.specOf(wanted).specId() == listed.spec().specId()
        && (wanted.equals(listed) || hasSameEntry(listed, wanted));
  }

  private static boolean hasSameEntry(Listed listed, Listed wanted) {
    return wanted.rows() == listed.rows()
        && wanted.bytes() == listed.bytes()
        && boundsOf(wanted.entry()).equals(boundsOf(listed.entry()))
        && isUnsetOrSame(wanted.entry().firstRowId(), listed.entry().firstRowId())
        && isUnsetOrSame(wanted.sequence(), listed.sequence());
  }

  private static boolean isUnsetOrSame(@Nullable Long wanted, @Nullable Long listed) {
    return wanted == null || wanted.equals(listed);
  }

  private static List<Map<Integer, ByteBuffer>> boundsOf(ContentFile<?> file) {
    return List.of(
        requireNonNullElse(file.lowerBounds(), Map.of()),
        requireNonNullElse(file.upperBounds(), Map.of()));
  }

  /**
   * A sync that changes one entry writes its manifest and the list of all manifests. This size
   * keeps both short, and readers from opening thousands of files.
   */
  private static int capacityFor(int entries) {
    return Math.max(MIN_CAPACITY, (int) (4 * Math.sqrt(entries)));
  }

  /**
   * Once there are too many small manifests, returns the smallest. One that outweighs those is left
   * alone, or it would be written again at every merge.
   */
  private Set<ManifestFile> toMerge(List<ManifestFile> current, int capacity) {
    Map<Integer, List<ManifestFile>> smallBySpec =
        current.stream()
            .filter(manifest -> entriesIn(manifest) < capacity / 2)
            .sorted(Comparator.comparingInt(ManifestDiff::entriesIn))
            .collect(Collectors.groupingBy(ManifestFile::partitionSpecId));
    Set<ManifestFile> merged = new HashSet<>();
    for (List<ManifestFile> small : smallBySpec.values()) {
      int entries = 0;
      for (int i = 0; small.size() > MAX_SMALL_MANIFESTS && i < small.size(); i++) {
        if (i >= MAX_SMALL_MANIFESTS / 2 && entriesIn(small.get(i)) > entries) {
          break;
        }
        entries += entriesIn(small.get(i));
        merged.add(small.get(i));
      }
    }
    return merged;
  }

  private static int entriesIn(ManifestFile manifest) {
    return manifest.addedFilesCount() + manifest.existingFilesCount();
  }

  private void add(L wanted) {
    F file = kind.adoption().adopt(wanted, wanted.entry().firstRowId());
    Long sequence = wanted.sequence();
    added.add(wanted);
    if (file instanceof DataFile data) {
      changes.addedFile(adopter.specOf(wanted), data);
    } else {
      changes.addedFile(adopter.specOf(wanted), (DeleteFile) file);
    }
    if (sequence == null) {
      queue(file, writer -> writer.add(file));
    } else {
      if (file.firstRowId() != null) {
        addedRowIds.put(file.location(), file.firstRowId());
      }
      queue(file, writer -> writer.add(file, sequence));
    }
  }

  private void carryOver(L listed, L wanted, long since) {
    Long firstRowId = wanted.entry().firstRowId();
    F file =
        kind.adoption()
            .adopt(wanted, firstRowId == null ? listed.entry().firstRowId() : firstRowId);
    long sequence = requireNonNullElse(wanted.sequence(), requireNonNull(listed.sequence()));
    queue(
        file,
        writer -> writer.existing(file, since, sequence, listed.entry().fileSequenceNumber()));
  }

  /** The entry gets no bounds, because they may be values of rows that an erasure removes. */
  private void delete(L listed) {
    F file = kind.adoption().adopt(listed, listed.entry().firstRowId()).copyWithoutStats();
    long sequence = requireNonNull(listed.sequence());
    plainAppend = false;
    changes.deletedFile(adopter.specOf(listed), file);
    entriesFor(file)
        .deleted
        .add(writer -> writer.delete(file, sequence, listed.entry().fileSequenceNumber()));
  }

  private void queue(F file, Consumer<ManifestWriter<F>> entry) {
    entriesFor(file).live.add(entry);
  }

  private Entries entriesFor(F file) {
    return entriesBySpec.computeIfAbsent(file.specId(), id -> new Entries());
  }

  private List<ManifestFile> write(int capacity) {
    List<Supplier<ManifestFile>> writes = new ArrayList<>();
    entriesBySpec.forEach(
        (specId, entries) -> {
          PartitionSpec spec = adopter.metadata().spec(specId);
          for (List<Consumer<ManifestWriter<F>>> some : entries.byManifest(capacity)) {
            OutputFile file = newFile.get();
            writes.add(() -> write(spec, some, file));
          }
        });
    return TableFiles.mapInParallel(writes, Supplier::get);
  }

  private ManifestFile write(
      PartitionSpec spec, List<Consumer<ManifestWriter<F>>> entries, OutputFile file) {

    OutputFile draft = addedRowIds.isEmpty() ? file : new InMemoryOutputFile(file.location());
    ManifestWriter<F> writer = kind.newManifest().apply(spec, draft);
    try {
      try (writer) {
        entries.forEach(entry -> entry.accept(writer));
      }
      ManifestFile manifest = writer.toManifestFile();
      if (!addedRowIds.isEmpty()) {
        AddedLineage.write(draft.toInputFile(), file, manifest, addedRowIds);
      }
      return manifest;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
