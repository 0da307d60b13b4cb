package dev.tarn.oms.store;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Lists the end of a log with S3A's own client, since Hadoop can only list whole folders. */
final class S3Tail {
  private static final Logger LOG = LoggerFactory.getLogger(S3Tail.class);

  private S3Tail() {}

  /**
   * The versioned files from that version on, and perhaps earlier ones.
   *
   * @param version as its files' names start
   * @return null if Hadoop must be asked instead, which also retries and explains a failure
   */
  static @Nullable List<LogFolder.Entry> list(FileSystem s3a, Path folder, String version) {
    // Directory buckets and their access points take no StartAfter. With encryption on the client,
    // an object is longer than its file.
    if (StringUtils.endsWithAny(folder.toUri().getAuthority(), "--x-s3", "--xa-s3")
        || s3a.getConf().getTrimmed("fs.s3a.encryption.algorithm", "").startsWith("CSE")) {
      return null;
    }
    String key = folder.toUri().getPath().substring(1) + "/";
    try {
      return list(
          client(s3a),
          ListObjectsV2Request.builder()
              .bucket((String) s3a.getClass().getMethod("getBucket").invoke(s3a))
              .prefix(key + "0")
              .delimiter("/")
              .startAfter(key + version));
    } catch (ReflectiveOperationException | ClassCastException | SdkException e) {
      LOG.debug("Cannot list only the end of {}", folder, e);
      return null;
    }
  }

  /** By reflection, since the jobs also run on Hadoop 3.3, whose S3A has another SDK. */
  private static S3Client client(FileSystem s3a) throws ReflectiveOperationException {
    Method internals = s3a.getClass().getMethod("getS3AInternals");
    Method client = internals.getReturnType().getMethod("getAmazonS3Client", String.class);
    return (S3Client) client.invoke(internals.invoke(s3a), "To list the end of a Delta log");
  }

  private static @Nullable List<LogFolder.Entry> list(
      S3Client client, ListObjectsV2Request.Builder request) {
    List<LogFolder.Entry> entries = new ArrayList<>();
    for (ListObjectsV2Response page : client.listObjectsV2Paginator(request.build())) {
      // A server that knows only the first version of the call gives no way to its next page.
      if (Boolean.TRUE.equals(page.isTruncated())
          && StringUtils.isEmpty(page.nextContinuationToken())) {
        return null;
      }
      for (S3Object object : page.contents()) {
        String name = StringUtils.substringAfterLast(object.key(), "/");
        entries.add(new LogFolder.Entry(name, object.size(), object.lastModified().toEpochMilli()));
      }
    }
    return entries;
  }
}
