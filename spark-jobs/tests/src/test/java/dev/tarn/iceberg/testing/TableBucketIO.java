package dev.tarn.iceberg.testing;

import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * The storage of {@link TableBucket}'s tables, in memory. AWS's catalog switches deletes off, and
 * this lists nothing either.
 */
public final class TableBucketIO implements SupportsPrefixOperations {
  private static final Set<String> BUCKETS = ConcurrentHashMap.newKeySet();
  private static final FileIO FILES = new InMemoryFileIO();

  /** As on S3, a missing file shows only when it is used. */
  private record Lazy(String location) implements InputFile {
    @Override
    public long getLength() {
      return FILES.newInputFile(location).getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return FILES.newInputFile(location).newStream();
    }

    @Override
    public boolean exists() {
      try {
        return FILES.newInputFile(location).exists();
      } catch (NotFoundException e) {
        return false;
      }
    }
  }

  static String newBucket() {
    String bucket = UUID.randomUUID() + "--table-s3";
    BUCKETS.add(bucket);
    return "s3://" + bucket;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Lazy(inBucket(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return FILES.newOutputFile(inBucket(location));
  }

  @Override
  public void deleteFile(String location) {}

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    throw S3Exception.builder().statusCode(405).message("The method is not allowed").build();
  }

  @Override
  public void deletePrefix(String prefix) {
    listPrefix(prefix);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private static String inBucket(String location) {
    if (!BUCKETS.contains(URI.create(location).getAuthority())) {
      throw S3Exception.builder().statusCode(403).message("No access to " + location).build();
    }
    return location;
  }
}
