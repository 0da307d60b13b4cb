package dev.tarn.testing;

import dev.tarn.oms.store.DeltaSessions;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** The one Spark session of this module's tests, and a folder that lasts as long as it does. */
public final class SharedSpark {
  // For the procedures and statements with which tests maintain tables.
  private static final String ICEBERG_SQL =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";
  private static final Path ROOT = temporaryFolder();
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .appName("tests")
          .config(DeltaSessions.prepare(new SparkConf().set("spark.sql.extensions", ICEBERG_SQL)))
          .config("spark.hadoop.fs.unlinked.impl", OddTables.Unlinked.class.getName())
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.warehouse.dir", ROOT.resolve("spark-warehouse").toString())
          .getOrCreate();

  private SharedSpark() {}

  public static SparkSession get() {
    SparkSession.setActiveSession(SPARK);
    return SPARK;
  }

  /** A new, empty folder. */
  public static Path folder(String prefix) {
    try {
      return Files.createTempDirectory(ROOT, prefix);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path temporaryFolder() {
    try {
      // The tests write and delete a great many small files.
      File memory = new File("/dev/shm");
      Path root =
          memory.canWrite() && memory.getUsableSpace() > 4L << 30
              ? Files.createTempDirectory(memory.toPath(), "tarn-tests")
              : Files.createTempDirectory("tarn-tests");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(root.toFile())));
      return root;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
