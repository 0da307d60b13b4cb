package dev.tarn.iceberg.deletes;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.roaringbitmap.RoaringBitmap;

/** One file of a ledger: gzipped JSON, with each bitmap in Roaring's portable form. */
record LedgerFile(String location, long bytes, LedgerChange change) {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .addModule(
              new SimpleModule()
                  .addSerializer(RoaringBitmap.class, new BitmapWriter())
                  .addDeserializer(RoaringBitmap.class, new BitmapReader()))
          .build();

  /** The file is gone, or has no change that this release can read. */
  static final class Damaged extends RuntimeException {
    private static final long serialVersionUID = 1;

    Damaged(InputFile file, IOException cause) {
      super(file.location() + ": " + cause.getMessage(), cause);
    }
  }

  /** Unpacks the whole file before parsing, so that gzip's checksum is verified. */
  static LedgerFile read(InputFile file) {
    byte[] packed = TableFiles.readIfIntact(file);
    if (packed == null) {
      throw new Damaged(file, new IOException("it is missing or corrupt"));
    }
    try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(packed), 1 << 16)) {
      LedgerChange change = JSON.readValue(json.readAllBytes(), LedgerChange.class);
      if (change.format() != LedgerChange.FORMAT) {
        throw new IOException("it has the format " + change.format());
      }
      return new LedgerFile(file.location(), packed.length, change);
    } catch (IOException e) {
      throw new Damaged(file, e);
    }
  }

  static LedgerFile write(LedgerChange change, OutputFile file) {

    GzipParameters quick = new GzipParameters();
    quick.setCompressionLevel(Deflater.BEST_SPEED);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try {
      JSON.writeValue(new GzipCompressorOutputStream(packed, quick), change);
      try (OutputStream stored = file.create()) {
        packed.writeTo(stored);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new LedgerFile(file.location(), packed.size(), change);
  }

  private static final class BitmapWriter extends JsonSerializer<RoaringBitmap> {
    @Override
    public void serialize(RoaringBitmap positions, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      byte[] bytes = new byte[positions.serializedSizeInBytes()];
      positions.serialize(ByteBuffer.wrap(bytes));
      json.writeBinary(bytes);
    }
  }

  private static final class BitmapReader extends JsonDeserializer<RoaringBitmap> {
    @Override
    public RoaringBitmap deserialize(JsonParser json, DeserializationContext context)
        throws IOException {
      RoaringBitmap positions = new RoaringBitmap();
      positions.deserialize(ByteBuffer.wrap(json.getBinaryValue()));
      return positions;
    }
  }
}
