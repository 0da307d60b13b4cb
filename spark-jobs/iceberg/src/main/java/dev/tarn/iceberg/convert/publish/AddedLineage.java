package dev.tarn.iceberg.convert.publish;

import dev.tarn.iceberg.table.files.ManifestRecords;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/**
 * Gives added files the first row id and file sequence number that they have in the source.
 * Iceberg's manifest writers clear both for an added file, and Iceberg 1.10 reads
 * _last_updated_sequence_number from the latter. Listing the file as existing is no way out,
 * because incremental readers would skip it.
 */
final class AddedLineage {
  private static final int LENGTH = ManifestFile.schema().columns().indexOf(ManifestFile.LENGTH);

  private AddedLineage() {}

  /**
   * Copies the manifest from its draft to its location, and corrects its length.
   *
   * @param firstRowIds by the locations of the added files that have one
   */
  static void write(
      InputFile draft, OutputFile file, ManifestFile manifest, Map<String, Long> firstRowIds)
      throws IOException {
    try (InputStream in = draft.newStream();
        DataFileStream<GenericRecord> entries = ManifestRecords.reader(in);
        PositionOutputStream out = file.create();
        DataFileWriter<GenericRecord> writer = ManifestRecords.writer()) {
      entries.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> writer.setMeta(key, entries.getMeta(key)));
      writer.setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL));
      writer.create(entries.getSchema(), out);
      for (GenericRecord entry : entries) {
        GenericRecord data = (GenericRecord) entry.get("data_file");
        Long firstRowId = firstRowIds.get(data.get("file_path").toString());
        if (firstRowId != null) {
          data.put("first_row_id", firstRowId);
          entry.put("file_sequence_number", entry.get("sequence_number"));
        }
        writer.append(entry);
      }
      writer.flush();
      ((StructLike) manifest).set(LENGTH, out.getPos());
    }
  }
}
