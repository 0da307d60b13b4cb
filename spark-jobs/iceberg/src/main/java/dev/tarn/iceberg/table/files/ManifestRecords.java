package dev.tarn.iceberg.table.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/**
 * Reads and writes a manifest's entries as plain Avro records. Against Avro's rules, Iceberg's Java
 * library puts a length before a partition value of the type {@code fixed}, and reads no other
 * form.
 */
public final class ManifestRecords {
  /** As Avro prints the type, and a later use of its name. A decimal or a uuid has more fields. */
  private static final Pattern PLAIN_FIXED =
      Pattern.compile(
          "\\{\"type\":\"fixed\",\"name\":\"fixed_\\d+\",\"size\":\\d+}|(?<=\\[\"null\",)\"fixed_\\d+\"");

  private ManifestRecords() {}

  public static DataFileStream<GenericRecord> reader(InputStream manifest) throws IOException {
    return new DataFileStream<>(
        manifest,
        new GenericDatumReader<>() {
          @Override
          public void setSchema(Schema declared) {
            super.setSchema(asStored(declared));
          }
        });
  }

  public static DataFileWriter<GenericRecord> writer() {
    return new DataFileWriter<>(
        new GenericDatumWriter<>() {
          @Override
          public void setSchema(Schema declared) {
            super.setSchema(asStored(declared));
          }
        });
  }

  private static Schema asStored(Schema declared) {
    Matcher fixed = PLAIN_FIXED.matcher(declared.toString());
    return fixed.find() ? new Schema.Parser().parse(fixed.replaceAll("\"bytes\"")) : declared;
  }
}
