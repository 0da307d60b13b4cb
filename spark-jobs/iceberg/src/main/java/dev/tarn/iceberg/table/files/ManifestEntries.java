package dev.tarn.iceberg.table.files;

import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Reads manifest lists and the live entries of manifests. Damage is reported with its file. */
public final class ManifestEntries {
  private ManifestEntries() {}

  /** There are none for a table with no snapshot. */
  public static List<ManifestFile> manifestsOf(@Nullable Snapshot snapshot, FileIO io) {
    return snapshot == null
        ? List.of()
        : naming(
            "the manifest list " + snapshot.manifestListLocation(),
            () -> snapshot.allManifests(io));
  }

  public static List<ManifestFile> manifestsOf(
      @Nullable Snapshot snapshot, ManifestContent content, FileIO io) {
    return manifestsOf(snapshot, io).stream()
        .filter(manifest -> manifest.content() == content)
        .toList();
  }

  static List<DataFile> dataFiles(
      ManifestFile manifest, FileIO io, Map<Integer, PartitionSpec> specs) {
    return naming(manifest, () -> entriesOf(() -> ManifestFiles.read(manifest, io, specs)));
  }

  public static List<DeleteFile> deleteFiles(
      ManifestFile manifest, FileIO io, Map<Integer, PartitionSpec> specs) {
    return naming(
        manifest, () -> entriesOf(() -> ManifestFiles.readDeleteManifest(manifest, io, specs)));
  }

  /** By location, the sizes of a manifest's live files. */
  static Map<String, Long> liveSizes(ManifestFile manifest, FileIO io) {
    // Partition values are not read, so the manifest's spec need not exist any more.
    Map<Integer, PartitionSpec> anySpec =
        Map.of(manifest.partitionSpecId(), PartitionSpec.unpartitioned());
    ManifestReader<? extends ContentFile<?>> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, anySpec)
            : ManifestFiles.readDeleteManifest(manifest, io, anySpec);

    return naming(
        manifest,
        () -> {
          Map<String, Long> sizes = new HashMap<>();
          TableFiles.forEach(
              reader.select(List.of(DataFile.FILE_PATH.name(), DataFile.FILE_SIZE.name())),
              file -> sizes.put(file.location(), file.fileSizeInBytes()));
          return sizes;
        });
  }

  /**
   * Statistics are only hints, so it does without those that Iceberg cannot read. BigQuery stores
   * them in a form that passes only because Spark skips them in a scan with no filter.
   */
  private static <F extends ContentFile<F>> List<F> entriesOf(Supplier<ManifestReader<F>> open) {
    try {
      return PartitionValues.entriesOf(open);
    } catch (IllegalArgumentException e) {
      if (!isDamage(e)) {
        throw e;
      }
      return PartitionValues.entriesOf(() -> withoutMaps(open.get()));
    }
  }

  private static <F extends ContentFile<F>> ManifestReader<F> withoutMaps(
      ManifestReader<F> reader) {
    return reader.project(
        new Schema(
            reader.schema().columns().stream()
                .filter(field -> !field.type().isMapType())
                .toList()));
  }

  private static <T> T naming(ManifestFile manifest, Supplier<T> read) {
    return naming("the manifest " + manifest.path(), read);
  }

  private static <T> T naming(String file, Supplier<T> read) {
    try {
      return read.get();
    } catch (RuntimeException e) {
      throw isDamage(e)
          ? ErrorCode.FILES_UNREADABLE.because(
              "cannot read %s: %s".formatted(file, TableFailure.of(e).getMessage()), e)
          : e;
    }
  }

  /** Avro reports bad bytes by the same types as a storage reports its own failures. */
  private static boolean isDamage(RuntimeException failure) {
    return TableFailure.of(failure).code() == ErrorCode.UNEXPECTED
        || Stream.of(ExceptionUtils.getRootCause(failure).getStackTrace())
            .limit(1)
            .anyMatch(thrower -> thrower.getClassName().contains("org.apache.avro."));
  }
}
