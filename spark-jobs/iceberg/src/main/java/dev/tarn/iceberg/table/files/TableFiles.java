package dev.tarn.iceberg.table.files;

import com.google.common.collect.Iterables;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads manifests, and lists and deletes files, many at a time. */
public final class TableFiles {
  private static final Pattern S3 = Pattern.compile("^s3[an]:");
  private static final Pattern AZURE = Pattern.compile("(abfs|wasb)s?://[^/]+");
  private static final Pattern SLASHES = Pattern.compile("/+");

  /** A bulk delete through Hadoop sleeps for 10 ms, however few the files are. */
  private static final int FEW_FILES = 8;

  private static final Logger LOG = LoggerFactory.getLogger(TableFiles.class);

  private TableFiles() {}

  /** Gives each item to the action, and closes the iterable. */
  public static <T> void forEach(CloseableIterable<T> items, Consumer<T> action) {
    try (items) {
      items.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies what an iterable yields, and closes it. */
  public static <T> List<T> drain(CloseableIterable<T> items) {
    List<T> list = new ArrayList<>();
    forEach(items, list::add);
    return list;
  }

  public static Set<ManifestFile> manifests(Collection<Snapshot> snapshots, FileIO io) {
    Set<ManifestFile> manifests = ConcurrentHashMap.newKeySet();
    inParallel(snapshots, snapshot -> manifests.addAll(snapshot.allManifests(io)));
    return manifests;
  }

  /** The locations of the live files in these manifests. */
  public static Set<String> liveLocations(Collection<ManifestFile> manifests, FileIO io) {
    Set<String> locations = Collections.synchronizedSet(new HashSet<>());
    inParallel(
        manifests, manifest -> locations.addAll(ManifestEntries.liveSizes(manifest, io).keySet()));
    return locations;
  }

  /** Returns 0 for a file that is gone. */
  public static long sizeOf(String location, FileIO io) {
    InputFile file = io.newInputFile(location);
    try {
      return file.getLength();
    } catch (RuntimeException e) {
      if (file.exists()) {
        throw e;
      }
      return 0;
    }
  }

  /** The manifest list of a snapshot and the manifests that were written for it. */
  public static List<String> ownMetadata(Snapshot snapshot, FileIO io) {
    return Stream.concat(
            snapshot.allManifests(io).stream()
                .filter(manifest -> Objects.equals(manifest.snapshotId(), snapshot.snapshotId()))
                .map(ManifestFile::path),
            Stream.of(snapshot.manifestListLocation()))
        .toList();
  }

  /** Every file below a folder, or none if the storage cannot list. */
  public static List<String> list(String folder, FileIO io) {
    return new ArrayList<>(sizes(folder, io).keySet());
  }

  /** The same with their sizes. */
  public static Map<String, Long> sizes(String folder, FileIO io) {
    Map<String, Long> sizes = new LinkedHashMap<>();
    try {
      if (io instanceof SupportsPrefixOperations listing) {
        listing
            .listPrefix(folder + "/")
            .forEach(file -> sizes.put(qualified(file.location(), folder), file.size()));
      }
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
    }
    // Hadoop's connectors stand in for a folder with an object of such a name.
    sizes.keySet().removeIf(location -> location.endsWith("/"));
    return sizes;
  }

  /** ADLSFileIO lists paths within the container, which it can then neither open nor delete. */
  private static String qualified(String listed, String folder) {
    Matcher container = AZURE.matcher(folder);
    return container.lookingAt() && !AZURE.matcher(listed).lookingAt()
        ? container.group() + "/" + listed
        : listed;
  }

  /**
   * Reads a small file that can be made again. Returns null if it is gone or fails the storage's
   * own checksum. Any other failure says nothing about the file, and is thrown.
   */
  public static byte @Nullable [] readIfIntact(InputFile file) {
    try (InputStream content = file.newStream()) {
      return content.readAllBytes();
    } catch (IOException | RuntimeException e) {
      TableFailure failure = TableFailure.of(e);
      if (failure.code().isDamage()) {
        return null;
      }
      throw failure;
    }
  }

  public static Set<String> missing(Collection<String> locations, FileIO io) {
    Set<String> missing = ConcurrentHashMap.newKeySet();
    inParallel(
        locations,
        location -> {
          if (!io.newInputFile(location).exists()) {
            missing.add(location);
          }
        });
    return missing;
  }

  /** Fails if a file is gone, as happens when orphan removal overtakes a stalled job. */
  public static void requirePresent(Collection<String> locations, FileIO io) {
    Set<String> missing = missing(locations, io);
    if (!missing.isEmpty()) {
      throw ErrorCode.CONFLICT.because(missing.iterator().next() + " was removed during the job.");
    }
  }

  /** Deletes what it can, and logs the rest. Returns false if a file may have stayed. */
  public static boolean delete(Collection<String> locations, FileIO io) {
    try {
      if (locations.size() > FEW_FILES && io instanceof SupportsBulkOperations bulk) {
        bulk.deleteFiles(locations);
      } else {
        inParallel(locations, io::deleteFile);
      }
      if (!(io instanceof HadoopFileIO)) {
        // ADLSFileIO only logs a delete that fails.
        requireGone(
            locations.stream().filter(file -> AZURE.matcher(file).lookingAt()).toList(), io);
      }
      return true;
    } catch (RuntimeException e) {
      LOG.warn(
          "Cannot delete all of {} files, such as {}: {}",
          locations.size(),
          Iterables.getFirst(locations, ""),
          TableFailure.of(e).getMessage());
      return false;
    }
  }

  /** Fails if the storage has kept one of these files, which it was asked to delete. */
  public static void requireGone(Collection<String> deleted, FileIO io) {
    Set<String> left = new HashSet<>(deleted);
    left.removeAll(missing(deleted, io));
    if (left.isEmpty()) {
      return;
    }
    String example = left.iterator().next();
    String reason =
        "the storage did not delete %d files, such as %s".formatted(left.size(), example);
    try {
      // A bulk delete does not say why it failed.
      io.deleteFile(example);
    } catch (RuntimeException e) {
      TableFailure why = TableFailure.of(e);
      throw why.code().because(reason + ": " + why.getMessage(), e);
    }
    throw ErrorCode.UNAVAILABLE.because(
        reason + ". Check that the job may delete there. Its log may have the storage's answer.");
  }

  public static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** Returns the location of the file with this name in the same folder. */
  public static String sibling(String location, String name) {
    return location.substring(0, location.lastIndexOf('/') + 1) + name;
  }

  /** Whether a location is that folder or lies below it, however each spells its scheme. */
  public static boolean isWithin(String location, String folder) {
    // A sync asks this of every file, and seldom needs to normalise them.
    if (location.startsWith(folder) && location.startsWith("/", folder.length())) {
      return true;
    }
    return !differInAName(location, folder) && comparable(location).startsWith(comparable(folder));
  }

  /** Whether the two first differ after their scheme, and by more than a repeated slash. */
  private static boolean differInAName(String one, String other) {
    int at = StringUtils.indexOfDifference(one, other);
    int firstSlash = one.indexOf('/');
    if (firstSlash < 0 || at <= firstSlash) {
      return false;
    }
    return endsName(one, at - 1)
        ? !endsName(one, at) && !endsName(other, at)
        : !endsName(one, at) || !endsName(other, at);
  }

  private static boolean endsName(String location, int at) {
    return at == location.length() || location.charAt(at) == '/';
  }

  /** Normalises a location, so that two spellings of one folder are equal. */
  public static String comparable(String location) {
    String path = location.startsWith("file:") ? location.substring("file:".length()) : location;
    return SLASHES.matcher(S3.matcher(path).replaceFirst("s3:") + "/").replaceAll("/");
  }

  /** Returns the results in the order of the items. */
  public static <T, R> List<R> mapInParallel(List<T> items, Function<T, R> action) {
    return mapInParallel(items, ThreadPools.getWorkerPool(), action);
  }

  public static <T, R> List<R> mapInParallel(
      List<T> items, Executor threads, Function<T, R> action) {
    Map<Integer, R> results = new ConcurrentSkipListMap<>();
    inParallel(
        IntStream.range(0, items.size()).boxed().toList(),
        threads,
        i -> results.put(i, action.apply(items.get(i))));
    return List.copyOf(results.values());
  }

  public static <T, R> List<R> flatMapInParallel(List<T> items, Function<T, List<R>> action) {
    return mapInParallel(items, action).stream().flatMap(List::stream).toList();
  }

  private static <T> void inParallel(Collection<T> items, Consumer<T> action) {
    inParallel(items, ThreadPools.getWorkerPool(), action);
  }

  private static <T> void inParallel(Collection<T> items, Executor threads, Consumer<T> action) {
    if (items.size() <= 1) {
      items.forEach(action);
      return;
    }
    // Iceberg's Tasks would wait for the pool in steps of 10 ms.
    CompletableFuture<?>[] actions =
        items.stream()
            .map(item -> CompletableFuture.runAsync(() -> action.accept(item), threads))
            .toArray(CompletableFuture<?>[]::new);
    try {
      CompletableFuture.allOf(actions).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
