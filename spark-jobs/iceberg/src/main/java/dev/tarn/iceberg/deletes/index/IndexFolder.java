package dev.tarn.iceberg.deletes.index;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tarn.iceberg.table.files.Fingerprint;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder in which a table keeps a key index. No snapshot lists its files, so any program may
 * delete them at any time.
 */
public record IndexFolder(String location, FileIO io) {
  static final String SEGMENT_SUFFIX = "-keys.json.gz";
  static final String PART_SUFFIX = "-keys.bin";

  private static final Logger LOG = LoggerFactory.getLogger(IndexFolder.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int BYTES_PER_ITEM = 400;

  private static final Cache<String, Segment> SEGMENTS =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 16 / BYTES_PER_ITEM)
          .weigher((String at, Segment read) -> 1 + read.files().size() + read.parts().size())
          .softValues()
          .build();

  /** Two tables may share a location, so the folder's name has a hash of the uuid. */
  public static IndexFolder of(TableView owner) {
    return new IndexFolder(
        "%s/metadata/tarn-keys-%s"
            .formatted(
                LocationUtil.stripTrailingSlash(owner.metadata().location()),
                Fingerprint.shortOf(owner.metadata().uuid())),
        owner.io());
  }

  public static boolean isIndexFile(String name) {
    return name.endsWith(SEGMENT_SUFFIX) || name.endsWith(PART_SUFFIX);
  }

  /** The locations of all its files. */
  public List<String> files() {
    return names().stream().map(this::locationOf).toList();
  }

  public long bytes() {
    return TableFiles.sizes(location, io).values().stream().mapToLong(Long::longValue).sum();
  }

  /** Deletes the files that belong to no segment, if the run that wrote them has ended. */
  public void deleteStrays(Predicate<String> isOfEndedRun) {
    Set<String> strays = new HashSet<>(names());
    segmentsAmong(strays).forEach(segment -> segment.fileNames().forEach(strays::remove));
    delete(strays.stream().filter(isOfEndedRun).toList());
  }

  Set<String> names() {
    return TableFiles.list(location, io).stream()
        .map(TableFiles::fileName)
        .collect(Collectors.toSet());
  }

  /** Returns those segments among these files that can be read, and have all their parts. */
  List<Segment> segmentsAmong(Set<String> names) {
    return TableFiles.flatMapInParallel(
            names.stream().filter(name -> name.endsWith(SEGMENT_SUFFIX)).toList(), this::read)
        .stream()
        .filter(segment -> segment.fileNames().allMatch(names::contains))
        .toList();
  }

  void write(Segment segment) {
    String file = locationOf(segment.name());
    try {
      JSON.writeValue(new GZIPOutputStream(io.newOutputFile(file).create()), segment);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    SEGMENTS.put(file, segment);
  }

  void delete(Collection<String> names) {
    List<String> files = names.stream().map(this::locationOf).toList();
    SEGMENTS.invalidateAll(files);
    TableFiles.delete(files, io);
  }

  private String locationOf(String name) {
    return location + "/" + name;
  }

  private List<Segment> read(String name) {
    String file = locationOf(name);
    Segment segment = SEGMENTS.getIfPresent(file);
    if (segment == null) {
      byte[] packed = TableFiles.readIfIntact(io.newInputFile(file));
      if (packed == null) {
        return List.of();
      }
      try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(packed))) {
        // Gzip's checksum is verified only at the end of the stream.
        segment = JSON.readValue(json.readAllBytes(), Segment.class);
      } catch (IOException | RuntimeException e) {
        LOG.warn("Cannot read {}, so its keys are indexed again: {}", file, e.toString());
        return List.of();
      }
      SEGMENTS.put(file, segment);
    }
    return segment.name().equals(name) ? List.of(segment) : List.of();
  }
}
