package dev.tarn.iceberg.table.files;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/** A data or delete file's manifest entry, committed or not, with its partition spec. */
public sealed interface Listed permits ListedFile, ListedDelete {
  ContentFile<?> entry();

  PartitionSpec spec();

  /** Its data sequence number, or null until a commit gives it one. */
  @Nullable Long sequence();

  default String location() {
    return entry().location();
  }

  /** Unique in the table, which a location is not: deletion vectors share a file. */
  default String id() {
    return location();
  }

  default long rows() {
    return entry().recordCount();
  }

  /** For a deletion vector, this is only its own part of the Puffin file. */
  default long bytes() {
    return entry().fileSizeInBytes();
  }

  /** The ids of the fields for which its entry has a size, a count or a bound. */
  default Set<Integer> describedFields() {
    ContentFile<?> file = entry();
    return Stream.<@Nullable Map<Integer, ?>>of(
            file.columnSizes(),
            file.valueCounts(),
            file.nullValueCounts(),
            file.nanValueCounts(),
            file.lowerBounds(),
            file.upperBounds())
        .filter(Objects::nonNull)
        .flatMap(metrics -> metrics.keySet().stream())
        .collect(Collectors.toSet());
  }

  Listed withoutStatisticsOf(Set<Integer> fields);

  /** Returns the data files, or the delete files. */
  static <L extends Listed> List<L> only(Class<L> kind, List<? extends Listed> files) {
    List<L> some = new ArrayList<>(files.size());
    for (Listed file : files) {
      if (kind.isInstance(file)) {
        some.add(kind.cast(file));
      }
    }
    return some;
  }

  static long rowsOf(Collection<? extends Listed> files) {
    return files.stream().mapToLong(Listed::rows).sum();
  }

  static long bytesOf(Collection<? extends Listed> files) {
    return files.stream().mapToLong(Listed::bytes).sum();
  }

  /** Returns the size of the whole files, counting each Puffin file once. */
  static long storedBytesOf(Collection<? extends Listed> files) {
    Set<String> counted = new HashSet<>();
    long bytes = 0;
    for (Listed file : files) {
      if (file instanceof ListedFile || counted.add(file.location())) {
        bytes += file.entry().fileSizeInBytes();
      }
    }
    return bytes;
  }

  static List<String> locationsOf(Collection<? extends Listed> files) {
    return files.stream().map(Listed::location).toList();
  }
}
