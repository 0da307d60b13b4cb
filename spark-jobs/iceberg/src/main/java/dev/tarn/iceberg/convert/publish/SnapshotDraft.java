package dev.tarn.iceberg.convert.publish;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Writes a snapshot and its manifest list by the table spec. Iceberg's writer is not public, and
 * cannot skip ahead to the sequence numbers and row ids that the source's files carry.
 */
final class SnapshotDraft {
  private static final int ROW_LINEAGE_FORMAT = 3;

  private final FileIO io;
  private final TableMetadata table;
  private final long snapshotId;
  private final @Nullable Long parentId;
  private final long sequence;
  private long nextRowId;

  /** The snapshot's sequence number and new row ids are higher than those of {@code origin}. */
  SnapshotDraft(
      FileIO io,
      TableMetadata table,
      long snapshotId,
      @Nullable Long parentId,
      TableMetadata origin) {
    this.io = io;
    this.table = table;
    this.snapshotId = snapshotId;
    this.parentId = parentId;
    this.sequence = Math.max(table.lastSequenceNumber(), origin.lastSequenceNumber()) + 1;
    this.nextRowId = Math.max(table.nextRowId(), origin.nextRowId());
  }

  /** Call this after {@link #writeList}, which assigns the row ids. */
  Snapshot snapshot(String manifestList, Map<String, String> summary, Schema columns) {
    Schema schema =
        Stream.concat(Stream.of(table.schema()), table.schemas().stream())
            .filter(columns::sameSchema)
            .findFirst()
            .orElseThrow();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("snapshot-id", snapshotId)
            .put("sequence-number", sequence)
            .put("timestamp-ms", System.currentTimeMillis())
            .put("schema-id", schema.schemaId())
            .put("manifest-list", manifestList);
    summary.forEach(json.putObject("summary")::put);
    if (parentId != null) {
      json.put("parent-snapshot-id", parentId);
    }
    if (hasRowLineage()) {
      json.put("first-row-id", table.nextRowId()).put("added-rows", nextRowId - table.nextRowId());
    }
    return SnapshotParser.fromJson(json.toString());
  }

  /** Writes the manifest list, and returns its size. */
  long writeList(String location, List<ManifestFile> manifests) {
    Schema schema = listSchema();
    InternalData.WriteBuilder builder =
        InternalData.write(FileFormat.AVRO, io.newOutputFile(location))
            .schema(schema)
            .named("manifest_file")
            .meta("format-version", String.valueOf(table.formatVersion()))
            .meta("snapshot-id", String.valueOf(snapshotId))
            .meta("parent-snapshot-id", String.valueOf(parentId))
            .meta("sequence-number", String.valueOf(sequence));
    if (hasRowLineage()) {
      builder.meta("first-row-id", String.valueOf(table.nextRowId()));
    }
    try {
      FileAppender<Record> list = builder.build();
      try (list) {
        manifests.forEach(manifest -> list.add(entry(schema, manifest)));
      }
      return list.length();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Schema listSchema() {
    List<Types.NestedField> fields = new ArrayList<>();
    for (Types.NestedField field : ManifestFile.schema().columns()) {
      int id = field.fieldId();
      if (id == ManifestFile.FIRST_ROW_ID.fieldId()) {
        if (hasRowLineage()) {
          fields.add(field);
        }
      } else if (id == ManifestFile.PARTITION_SUMMARIES.fieldId()
          || id == ManifestFile.KEY_METADATA.fieldId()) {
        fields.add(field);
      } else {
        fields.add(field.asRequired());
      }
    }
    return new Schema(fields);
  }

  private Record entry(Schema schema, ManifestFile manifest) {
    Record entry = GenericRecord.create(schema);
    entry.setField(ManifestFile.PATH.name(), manifest.path());
    entry.setField(ManifestFile.LENGTH.name(), manifest.length());
    entry.setField(ManifestFile.SPEC_ID.name(), manifest.partitionSpecId());
    entry.setField(ManifestFile.MANIFEST_CONTENT.name(), manifest.content().id());
    entry.setField(ManifestFile.SEQUENCE_NUMBER.name(), assigned(manifest.sequenceNumber()));
    entry.setField(ManifestFile.MIN_SEQUENCE_NUMBER.name(), assigned(manifest.minSequenceNumber()));
    entry.setField(ManifestFile.SNAPSHOT_ID.name(), manifest.snapshotId());
    entry.setField(ManifestFile.ADDED_FILES_COUNT.name(), manifest.addedFilesCount());
    entry.setField(ManifestFile.EXISTING_FILES_COUNT.name(), manifest.existingFilesCount());
    entry.setField(ManifestFile.DELETED_FILES_COUNT.name(), manifest.deletedFilesCount());
    entry.setField(ManifestFile.ADDED_ROWS_COUNT.name(), manifest.addedRowsCount());
    entry.setField(ManifestFile.EXISTING_ROWS_COUNT.name(), manifest.existingRowsCount());
    entry.setField(ManifestFile.DELETED_ROWS_COUNT.name(), manifest.deletedRowsCount());
    entry.setField(ManifestFile.PARTITION_SUMMARIES.name(), manifest.partitions());
    entry.setField(ManifestFile.KEY_METADATA.name(), manifest.keyMetadata());
    if (hasRowLineage() && manifest.content() == ManifestContent.DATA) {
      entry.setField(ManifestFile.FIRST_ROW_ID.name(), firstRowId(manifest));
    }
    return entry;
  }

  private long assigned(long sequenceNumber) {
    return sequenceNumber < 0 ? sequence : sequenceNumber;
  }

  private long firstRowId(ManifestFile manifest) {
    if (manifest.firstRowId() != null) {
      return manifest.firstRowId();
    }
    long first = nextRowId;
    nextRowId += manifest.addedRowsCount() + manifest.existingRowsCount();
    return first;
  }

  private boolean hasRowLineage() {
    return table.formatVersion() >= ROW_LINEAGE_FORMAT;
  }
}
