package dev.tarn.iceberg.deletes.index;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tarn.driver.storage.StorageFault;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.parquet.pages.Bytes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads single buckets of a part, and checks each against its checksum. */
final class PartReader implements Closeable {
  /** Each takes about 60 kB for 2M rows. */
  private static final Cache<Part, byte[]> DIRECTORIES =
      CacheBuilder.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
          .weigher((Part part, byte[] directory) -> directory.length + 256)
          .softValues()
          .build();

  private final Buckets buckets;
  private final Part part;
  private final String location;
  private final SeekableInputStream in;
  private final Bytes entries = new Bytes();

  /** Takes the entries of a bucket. */
  interface Entries {
    void accept(long code, int row);
  }

  PartReader(FileIO io, String folder, Buckets buckets, Part part) {
    this.buckets = buckets;
    this.part = part;
    this.location = folder + "/" + part.name();
    try {
      this.in = io.newInputFile(location, part.bytes(buckets)).newStream();
    } catch (RuntimeException e) {
      throw TableFailure.inFile(location, e);
    }
  }

  /** Buckets are best read in ascending order, since an object store's stream skips ahead. */
  void read(int bucket, Entries action) {
    byte[] directory = directory();
    int at = (bucket & (buckets.perPart() - 1)) * Part.DIRECTORY_ENTRY_BYTES;
    int start = at == 0 ? 0 : (int) Bytes.longAt(directory, at - Part.DIRECTORY_ENTRY_BYTES);
    long endAndChecksum = Bytes.longAt(directory, at);
    int length = (int) endAndChecksum - start;
    if (length == 0) {
      return;
    }
    entries.size = 0;
    // The numbers are read eight bytes at a time.
    entries.extend(length + Long.BYTES);
    read(start, entries.array, length, (int) (endAndChecksum >>> Integer.SIZE));
    for (int entry = 0; entry < length; entry += part.entryBytes()) {
      action.accept(
          buckets.codeOf(bucket, part.lowestRest() + numberAt(entry, part.restBytes())),
          (int) numberAt(entry + part.restBytes(), part.rowBytes()));
    }
  }

  private long numberAt(int offset, int bytes) {
    return entries.longAt(offset) & (-1L >>> (Long.SIZE - Byte.SIZE * bytes));
  }

  private byte[] directory() {
    byte[] directory = DIRECTORIES.getIfPresent(part);
    if (directory == null) {
      directory = new byte[buckets.perPart() * Part.DIRECTORY_ENTRY_BYTES];
      read(part.directoryOffset(), directory, directory.length, part.checksum());
      DIRECTORIES.put(part, directory);
    }
    return directory;
  }

  private void read(long position, byte[] into, int length, int checksum) {
    try {
      in.seek(position);
      IOUtil.readFully(in, into, 0, length);
    } catch (IOException | RuntimeException e) {
      // S3A reports a dropped connection as an end of file too.
      throw e instanceof EOFException && StorageFault.of(e) == null
          ? damage("it is cut off.")
          : TableFailure.inFile(location, e);
    }
    if (Part.checksumOf(into, 0, length) != checksum) {
      throw damage("it has a wrong checksum.");
    }
  }

  private TableFailure damage(String reason) {
    return TableFailure.inFile(location, ErrorCode.FILES_UNREADABLE.because(reason));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
