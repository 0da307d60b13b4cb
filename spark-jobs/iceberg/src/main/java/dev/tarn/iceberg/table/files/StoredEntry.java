package dev.tarn.iceberg.table.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * A manifest entry as its manifest stores it. Iceberg's readers skip the entries that are marked as
 * deleted, and hide the partition values of dropped columns.
 *
 * @param sequence the file's data sequence number
 * @param partition its partition values that are not null, as text by their place in the spec
 * @param bounded the ids of the fields for which it has a lower or upper bound
 */
public record StoredEntry(
    Status status,
    String location,
    FileContent content,
    FileFormat format,
    long rows,
    long bytes,
    long sequence,
    int specId,
    Map<Integer, String> partition,
    Set<Integer> bounded)
    implements Serializable {

  /** Each in the order of its stored numbers. */
  private static final List<Status> STATUSES =
      List.of(Status.EXISTING, Status.ADDED, Status.DELETED);

  private static final List<FileContent> CONTENTS =
      List.of(FileContent.DATA, FileContent.POSITION_DELETES, FileContent.EQUALITY_DELETES);

  /** What the snapshot that wrote the manifest did with the file. */
  public enum Status {
    EXISTING,
    ADDED,
    DELETED
  }

  public boolean isLive() {
    return status != Status.DELETED;
  }

  public static List<StoredEntry> readAll(ManifestFile manifest, FileIO io) {
    List<StoredEntry> all = new ArrayList<>();
    try (InputStream file = io.newInputFile(manifest).newStream();
        DataFileStream<GenericRecord> entries = ManifestRecords.reader(file)) {
      entries.forEach(entry -> all.add(of(entry, manifest)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all;
  }

  private static StoredEntry of(GenericRecord entry, ManifestFile manifest) {
    GenericRecord file = (GenericRecord) entry.get("data_file");
    return new StoredEntry(
        STATUSES.get((Integer) entry.get("status")),
        file.get("file_path").toString(),
        optional(file, "content") instanceof Integer id ? CONTENTS.get(id) : FileContent.DATA,
        FileFormat.fromString(file.get("file_format").toString()),
        (Long) file.get("record_count"),
        (Long) file.get("file_size_in_bytes"),
        optional(entry, "sequence_number") instanceof Long own ? own : manifest.sequenceNumber(),
        manifest.partitionSpecId(),
        partitionOf(file),
        boundedIn(file));
  }

  private static Map<Integer, String> partitionOf(GenericRecord file) {
    Map<Integer, String> values = new HashMap<>();
    if (optional(file, "partition") instanceof GenericRecord partition) {
      for (int i = 0; i < partition.getSchema().getFields().size(); i++) {
        if (partition.get(i) != null) {
          values.put(i, GenericData.get().toString(partition.get(i)));
        }
      }
    }
    return values;
  }

  private static Set<Integer> boundedIn(GenericRecord file) {
    Set<Integer> ids = new HashSet<>();
    for (String field : List.of("lower_bounds", "upper_bounds")) {
      if (optional(file, field) instanceof List<?> bounds) {
        bounds.forEach(bound -> ids.add((Integer) ((GenericRecord) bound).get("key")));
      }
    }
    return ids;
  }

  private static @Nullable Object optional(GenericRecord record, String field) {
    return record.hasField(field) ? record.get(field) : null;
  }
}
