package dev.tarn.iceberg.files;

import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Hides that a file is Hadoop's. Iceberg's Parquet reader would copy all of Hadoop's settings for
 * it, which takes longer than reading a small file.
 */
public record PlainInputFile(InputFile file) implements InputFile {
  @Override
  public long getLength() {
    return file.getLength();
  }

  @Override
  public SeekableInputStream newStream() {
    return file.newStream();
  }

  @Override
  public String location() {
    return file.location();
  }

  @Override
  public boolean exists() {
    return file.exists();
  }
}
