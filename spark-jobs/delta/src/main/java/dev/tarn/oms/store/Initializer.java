package dev.tarn.oms.store;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.oms.OmsConf;
import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.driver.JobFailure;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Opens a store, making what is missing of it. */
public final class Initializer {
  /** On S3, these log stores of Delta's would pass a probe that writes twice in turn. */
  private static final Pattern CHECKS_THEN_CREATES =
      Pattern.compile(".*\\.delta\\.storage\\.(S3SingleDriver|Local|HDFS|Azure)LogStore");

  private final SparkSession spark;
  private final OmsSpec spec;
  private final HadoopFiles storage;
  private final Path folder;

  public Initializer(SparkSession spark, OmsSpec spec, AllowedRoots roots) throws IOException {
    this.spark = spark;
    this.spec = spec;
    this.storage = new HadoopFiles(spark.sessionState().newHadoopConf());
    // The roots may have changed since the job was accepted, and a folder may be a link.
    Stream.of(spec.store().folder(), spec.ingest().checkpointBase())
        .filter(path -> path != null && !roots.allows(path))
        .findFirst()
        .ifPresent(
            path -> {
              throw JobFailure.userError(
                  "OUTSIDE_ALLOWED_ROOTS",
                  "Cannot use " + path + ": it is not under the engine's allowed-roots.");
            });
    this.folder = storage.qualified(spec.store().folder());
  }

  /** Finds the store, or, if it may, claims the folder for a new one. */
  public Store open(boolean mayCreate) throws IOException {
    Marker marker = Marker.read(storage, folder);
    if (marker == null && !mayCreate) {
      throw JobFailure.userError(
          "NOT_INITIALIZED",
          "Cannot find a store at " + folder + ". Run initialize, or do not skip it.");
    }
    // A remote store may have been made by an engine whose Hadoop can do more than this one's.
    if (marker == null
        || spec.step() == OmsStep.INITIALIZE
        || !"file".equals(folder.toUri().getScheme())) {
      checkCommitsAreExclusive();
    }
    if (spec.reset()) {
      marker = new Reset(spark, storage, folder).run(marker, spec);
    }
    if (marker == null) {
      marker = claim();
    }
    checkFit(marker);
    if (mayCreate && spec.snapshots() != null && spec.snapshots() != marker.snapshots()) {
      marker = marker.with(spec.snapshots(), false);
      marker.write(storage, folder, true);
    }
    return new Store(spark, storage, folder, marker);
  }

  /** Returns the names of the tables that were missing. */
  public static List<String> createTables(Store store) {
    // In this order, since another job may be creating them, rawactions first.
    if (store.table(OmsTable.COMMIT_INFO_SNAPSHOTS).exists()
        && !store.table(OmsTable.RAW_ACTIONS).exists()) {
      throw JobFailure.userError(
          "STORE_DAMAGED",
          "Cannot use the store at "
              + store.folder()
              + ": "
              + store.name(OmsTable.RAW_ACTIONS)
              + " is gone, and the other tables are made from it. Restore it, or reset the store.");
    }
    List<String> created = new ArrayList<>();
    for (OmsTable table : store.storedTables()) {
      if (store.table(table).create()) {
        created.add(store.name(table));
      }
    }
    return created;
  }

  private Marker claim() throws IOException {
    Marker marker = Marker.fresh(spec, null);
    for (String name : marker.tables().values()) {
      if (storage.exists(new Path(folder, name)) && Marker.read(storage, folder) == null) {
        throw JobFailure.userError(
            "NOT_A_STORE",
            "Cannot make a store at "
                + folder
                + ": "
                + name
                + " is there already, and Tarn did not make it. Choose another baseLocation or dbName.");
      }
    }
    return creates(() -> marker.write(storage, folder, false))
        ? marker
        : requireNonNull(Marker.read(storage, folder));
  }

  private void checkFit(Marker marker) {
    if (marker.resetting()) {
      throw JobFailure.userError(
          "STORE_RESET",
          "Cannot use the store at "
              + folder
              + ": a reset of it has not finished. If none is running, reset it again.");
    }
    spec.tableNames()
        .forEach(
            (table, name) -> {
              if (!marker.name(table).equals(name)) {
                throw JobFailure.userError(
                    "BAD_TABLE_NAMES",
                    "Cannot use "
                        + name
                        + " for "
                        + OmsConf.PREFIX
                        + table.confKey()
                        + ": the store at "
                        + folder
                        + " was made with "
                        + marker.name(table)
                        + ".");
              }
            });
  }

  private void checkCommitsAreExclusive() throws IOException {
    Path probe = new Path(folder, "." + UUID.randomUUID() + ".tmp");
    String cannot =
        "Cannot keep a store at "
            + folder
            + ": it needs storage with hard links or conditional writes, and ";
    String scheme = folder.toUri().getScheme();
    if (scheme.startsWith("s3")) {
      for (String key : DeltaSessions.logStoreKeys(scheme).toList()) {
        String logStore = spark.sparkContext().conf().get(key, "");
        if (CHECKS_THEN_CREATES.matcher(logStore).matches()) {
          throw JobFailure.userError(
              "UNSAFE_STORAGE",
              cannot + logStore + " lets two drivers win one commit. Unset " + key + ".");
        }
      }
    }
    try {
      storage.writeAtomically(probe, "first", false);
      if (creates(() -> storage.writeAtomically(probe, "second", false))) {
        throw JobFailure.userError(
            "UNSAFE_STORAGE", cannot + "a second writer could replace a file.");
      }
    } catch (UnsupportedOperationException | IllegalArgumentException e) {
      throw JobFailure.userError("UNSAFE_STORAGE", cannot + "trying one gave: " + e.getMessage());
    } finally {
      storage.delete(probe);
    }
  }

  private interface Write {
    void run() throws IOException;
  }

  private static boolean creates(Write write) throws IOException {
    try {
      write.run();
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }
}
