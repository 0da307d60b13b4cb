package dev.tarn.iceberg.rewrite;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.List;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the storage copy a file itself, where it can. This class needs no AWS SDK. */
final class ServerCopy {
  private static final Logger LOG = LoggerFactory.getLogger(ServerCopy.class);
  private static final String S3_FILES = "org.apache.iceberg.aws.s3.";
  private static final int MAX_REFUSALS = 1000;

  /** Each executor asks once per run and bucket, since one refusal stands for all of them. */
  private static final Cache<List<String>, Boolean> REFUSED =
      CacheBuilder.newBuilder().maximumSize(MAX_REFUSALS).build();

  private ServerCopy() {}

  /**
   * Returns false if the caller must write the file itself.
   *
   * @param run the same for all files that one run copies
   */
  static boolean copy(InputFile from, OutputFile to, String run) {
    if (!from.getClass().getName().equals(S3_FILES + "S3InputFile")
        || !to.getClass().getName().equals(S3_FILES + "S3OutputFile")) {
      return false;
    }
    List<String> route = List.of(run, from.location().split("/", -1)[2]);
    if (REFUSED.getIfPresent(route) != null) {
      return false;
    }
    try {
      return S3Copy.copy(from, to);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      REFUSED.put(route, true);
      LOG.warn(
          "Cannot copy {} on the server, so its bucket's files pass through Spark: {}",
          from.location(),
          e.toString());
      return false;
    }
  }
}
