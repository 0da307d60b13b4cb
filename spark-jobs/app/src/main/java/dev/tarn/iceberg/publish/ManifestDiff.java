package dev.tarn.iceberg.publish;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * Turns the CoW table's manifests into those of a wanted set of files, writing only the ones that
 * change. Iceberg's own operations would drop each file's first row id and sequence number.
 */
final class ManifestDiff {
  private static final int ENTRIES_PER_MANIFEST = 4000;
  private static final int MAX_SMALL_MANIFESTS = 8;

  private final FileIO io;
  private final Supplier<String> newLocation;
  private final TableMetadata defined;
  private final long snapshotId;
  private final FileAdopter adopter;
  private final SnapshotSummary.Builder summary = SnapshotSummary.builder();
  private final Map<Integer, List<Consumer<ManifestWriter<DataFile>>>> entriesBySpec =
      new TreeMap<>();
  private boolean plainAppend = true;

  ManifestDiff(FileIO io, TableMetadata defined, long snapshotId, Supplier<String> newLocation) {
    this.io = io;
    this.newLocation = newLocation;
    this.defined = defined;
    this.snapshotId = snapshotId;
    this.adopter = new FileAdopter(defined);
  }

  /** Returns the new snapshot's manifests. */
  List<ManifestFile> apply(List<ManifestFile> current, List<ListedFile> wanted) {
    Map<String, ListedFile> unlisted = new LinkedHashMap<>();
    wanted.forEach(file -> unlisted.put(file.location(), file));
    boolean foldSmall =
        current.stream().filter(ManifestDiff::isSmall).count()
            >= MAX_SMALL_MANIFESTS + defined.specs().size();
    List<ManifestFile> manifests = new ArrayList<>();
    for (ManifestFile manifest : current) {
      List<DataFile> listed = Storage.dataFiles(manifest, io, defined.specsById());
      boolean keep =
          !listed.isEmpty()
              && !(foldSmall && isSmall(manifest))
              && listed.stream().allMatch(file -> isListedAsWanted(file, unlisted));
      if (keep) {
        manifests.add(manifest);
      }
      for (DataFile file : listed) {
        ListedFile stays = unlisted.remove(file.location());
        if (stays == null) {
          delete(file);
        } else if (!keep) {
          carryOver(file, stays, manifest.snapshotId());
        }
      }
    }
    unlisted.values().forEach(this::add);
    entriesBySpec.forEach((specId, entries) -> manifests.addAll(write(specId, entries)));
    return manifests;
  }

  /** The table's metadata, with every spec that the manifests use. */
  TableMetadata metadata() {
    return adopter.metadata();
  }

  /** Whether a reader of the added entries alone learns of the whole change. */
  boolean isPlainAppend() {
    return plainAppend;
  }

  /** The counts of added and deleted files, as a snapshot's summary has them. */
  Map<String, String> summary() {
    return summary.build();
  }

  // A wanted file that has no row id or sequence number of its own takes the CoW table's.
  private static boolean isListedAsWanted(DataFile listed, Map<String, ListedFile> wanted) {
    ListedFile file = wanted.get(listed.location());
    return file != null
        && file.rows() == listed.recordCount()
        && file.bytes() == listed.fileSizeInBytes()
        && boundsOf(file.entry()).equals(boundsOf(listed))
        && (file.entry().firstRowId() == null
            || file.entry().firstRowId().equals(listed.firstRowId()))
        && (file.sequence() == null || file.sequence().equals(listed.dataSequenceNumber()));
  }

  private static List<Map<Integer, ByteBuffer>> boundsOf(DataFile file) {
    return List.of(
        requireNonNullElse(file.lowerBounds(), Map.of()),
        requireNonNullElse(file.upperBounds(), Map.of()));
  }

  private static boolean isSmall(ManifestFile manifest) {
    return manifest.addedFilesCount() + manifest.existingFilesCount() < ENTRIES_PER_MANIFEST / 2;
  }

  private void add(ListedFile wanted) {
    DataFile file = adopter.adopt(wanted);
    Long sequence = wanted.sequence();
    summary.addedFile(metadata().spec(file.specId()), file);
    if (sequence == null) {
      queue(file, writer -> writer.add(file));
    } else if (file.firstRowId() == null) {
      queue(file, writer -> writer.add(file, sequence));
    } else {
      // The table spec gives an added file new row ids.
      plainAppend = false;
      queue(file, writer -> writer.existing(file, snapshotId, sequence, sequence));
    }
  }

  private void carryOver(DataFile listed, ListedFile wanted, long since) {
    DataFile file = adopter.adopt(wanted);
    long sequence = requireNonNullElse(wanted.sequence(), listed.dataSequenceNumber());
    queue(file, writer -> writer.existing(file, since, sequence, listed.fileSequenceNumber()));
  }

  private void delete(DataFile listed) {
    DataFile file =
        adopter.adopt(
            new ListedFile(listed.copyWithoutStats(), defined.spec(listed.specId()), null, false));
    long sequence = listed.dataSequenceNumber();
    Long fileSequence = listed.fileSequenceNumber();
    plainAppend = false;
    summary.deletedFile(metadata().spec(file.specId()), file);
    queue(file, writer -> writer.delete(file, sequence, fileSequence));
  }

  private void queue(DataFile file, Consumer<ManifestWriter<DataFile>> entry) {
    entriesBySpec.computeIfAbsent(file.specId(), id -> new ArrayList<>()).add(entry);
  }

  private List<ManifestFile> write(int specId, List<Consumer<ManifestWriter<DataFile>>> entries) {
    List<ManifestFile> written = new ArrayList<>();
    for (int from = 0; from < entries.size(); from += ENTRIES_PER_MANIFEST) {
      ManifestWriter<DataFile> writer =
          ManifestFiles.write(
              defined.formatVersion(),
              metadata().spec(specId),
              io.newOutputFile(newLocation.get()),
              snapshotId);
      try (writer) {
        entries
            .subList(from, Math.min(entries.size(), from + ENTRIES_PER_MANIFEST))
            .forEach(entry -> entry.accept(writer));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      written.add(writer.toManifestFile());
    }
    return written;
  }
}
