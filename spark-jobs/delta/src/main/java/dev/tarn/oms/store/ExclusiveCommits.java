package dev.tarn.oms.store;

import dev.tarn.driver.JobFailure;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.delta.storage.DelegatingLogStore;
import org.apache.spark.sql.delta.storage.LogStore;
import org.apache.spark.sql.delta.storage.LogStore$;
import org.apache.spark.sql.delta.storage.LogStoreAdaptor;

/**
 * Refuses a folder in which two writers could both win one commit.
 *
 * @param action completes "Cannot", before the folder
 * @param remedy what to do about storage for which no setting chose the log store
 */
public record ExclusiveCommits(
    SparkConf conf, HadoopFiles storage, Path folder, String action, String remedy) {
  /** With a scheme added, it names a log store that the engine's owner knows to be exclusive. */
  private static final String TRUSTED = "spark.tarn.oms.exclusiveLogStore.";

  private static final Set<String> HDFS = Set.of("hdfs", "webhdfs", "swebhdfs");
  private static final Set<String> ADLS = Set.of("abfs", "abfss", "adl");

  /** Delta's log stores, and the schemes on which each of them commits atomically. */
  private static final Map<String, Set<String>> KNOWN =
      Map.of(
          "io.delta.storage.HDFSLogStore", HDFS,
          "org.apache.spark.sql.delta.storage.HDFSLogStore", HDFS,
          "io.delta.storage.AzureLogStore", ADLS,
          "org.apache.spark.sql.delta.storage.AzureLogStore", ADLS,
          "io.delta.storage.GCSLogStore", Set.of("gs"),
          "io.delta.storage.S3DynamoDBLogStore", Set.of("s3", "s3a", "s3n"));

  /** For a store's own folder. */
  ExclusiveCommits(SparkConf conf, HadoopFiles storage, Path folder) {
    this(conf, storage, folder, "keep a store at", "Choose another baseLocation");
  }

  /**
   * A test cannot prove that a race is safe, so this accepts only log stores that are known to be.
   */
  public void checkLogStore() throws IOException {
    String logStore = logStore();
    String scheme = folder.toUri().getScheme();
    if (!logStore.equals(ExclusiveLogStore.class.getName())
        && !logStore.equals(conf.get(TRUSTED + scheme, ""))
        && !KNOWN.getOrDefault(logStore, Set.of()).contains(mountedScheme())) {
      String advice =
          DeltaSessions.logStoreKeys(scheme)
              .filter(conf::contains)
              .findFirst()
              .map(key -> "Unset " + key)
              .orElse(remedy);
      throw refusal(
          "%s is not known to give that on %s. %s. If you know that it does, set %s to that class."
              .formatted(logStore, scheme, advice, TRUSTED + scheme));
    }
  }

  /** Finds storage that lacks hard links, or ignores the condition of a write. */
  public void probe() throws IOException {
    Path probe = new Path(folder, "." + UUID.randomUUID() + ".tmp");
    try {
      storage.writeAtomically(probe, "first", false);
      if (isReplaceable(probe)) {
        throw refusal("a second writer could replace a file.");
      }
    } catch (UnsupportedOperationException | IllegalArgumentException e) {
      throw refusal("trying a commit gave: " + e.getMessage());
    } finally {
      storage.delete(probe);
    }
  }

  private boolean isReplaceable(Path file) throws IOException {
    try {
      storage.writeAtomically(file, "second", false);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  /** The class through which Delta commits there. */
  private String logStore() {
    LogStore chosen = LogStore$.MODULE$.apply(conf, storage.conf());
    LogStore used =
        chosen instanceof DelegatingLogStore byScheme ? byScheme.getDelegate(folder) : chosen;
    return (used instanceof LogStoreAdaptor adaptor ? adaptor.logStoreImpl() : used)
        .getClass()
        .getName();
  }

  private String mountedScheme() throws IOException {
    if (!"viewfs".equals(folder.toUri().getScheme())) {
      return folder.toUri().getScheme();
    }
    FileSystem mounts = storage.fs(folder);
    // Only what exists can be resolved.
    mounts.mkdirs(folder);
    return mounts.resolvePath(folder).toUri().getScheme();
  }

  private JobFailure refusal(String reason) {
    return JobFailure.userError(
        "UNSAFE_STORAGE",
        "Cannot %s %s: it needs commits that only one writer can win, and %s"
            .formatted(action, folder, reason));
  }
}
