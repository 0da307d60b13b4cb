package dev.tarn.parquet.pages;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.shaded.org.apache.parquet.ParquetReadOptions;
import org.apache.iceberg.shaded.org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.io.SeekableInputStream;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;

/** An open Parquet file, with the row groups that a slice holds. */
public final class StoredFile implements Closeable {
  private static final long SMALL_FILE_BYTES = 256 << 10;

  private final SeekableInputStream in;
  private final ParquetFileReader reader;

  public StoredFile(InputFile content, Slice slice) throws IOException {
    ParquetFile file = new ParquetFile(inMemoryIfSmall(content));
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification()
            .withRange(slice.start(), slice.start() + slice.length())
            .build();
    this.in = file.newStream();
    // The reader closes the stream, also if it cannot read the footer.
    this.reader = new ParquetFileReader(file, options, in);
  }

  /** On an object store, each seek within a file costs a request. */
  private static InputFile inMemoryIfSmall(InputFile file) throws IOException {
    if (file.getLength() > SMALL_FILE_BYTES) {
      return file;
    }
    try (InputStream content = file.newStream()) {
      return new InMemoryInputFile(file.location(), content.readAllBytes());
    }
  }

  public ParquetFileReader reader() {
    return reader;
  }

  public MessageType schema() {
    return reader.getFileMetaData().getSchema();
  }

  public StoredChunk read(ColumnChunkMetaData chunk) throws IOException {
    return read(chunk, StoredChunk.Filter.ALL);
  }

  /** A page that the filter does not want has an empty body. */
  public StoredChunk read(ColumnChunkMetaData chunk, StoredChunk.Filter filter) throws IOException {
    return StoredChunk.read(in, chunk, reader.getFileMetaData().getCreatedBy(), filter);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
