package dev.tarn.driver.check;

import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;

/**
 * Checks that the engine has the client for a catalog's storage, which listing schemas never needs.
 */
final class CatalogClient {
  private static final String AZURE = "com.azure.storage.file.datalake.DataLakeFileClient";
  private static final String GOOGLE = "com.google.cloud.storage.Storage";
  private static final Map<String, String> BY_FILE_IO =
      Map.of("ADLSFileIO", AZURE, "GCSFileIO", GOOGLE);
  private static final Map<String, String> BY_SCHEME =
      Map.of("abfs", AZURE, "abfss", AZURE, "wasb", AZURE, "wasbs", AZURE, "gs", GOOGLE);

  private static final Pattern ON_HADOOP =
      Pattern.compile("(?i)(.*\\.)?(hive|hadoop|jdbc|nessie)(catalog)?");

  private CatalogClient() {}

  /** It makes no request, since a catalog may give credentials only for single tables. */
  static void require(SparkSession spark, String catalog)
      throws ClassNotFoundException, IOException {
    String prefix = "spark.sql.catalog." + catalog + ".";
    String kind =
        spark.conf().get(prefix + "catalog-impl", spark.conf().get(prefix + "type", "hive"));
    String byDefault = ON_HADOOP.matcher(kind).matches() ? "HadoopFileIO" : "ResolvingFileIO";
    String fileIo = ClassUtils.getShortClassName(spark.conf().get(prefix + "io-impl", byDefault));
    String scheme = StringUtils.substringBefore(spark.conf().get(prefix + "warehouse", ""), "://");
    String sdk = BY_SCHEME.get(scheme);
    if (BY_FILE_IO.containsKey(fileIo)) {
      ClassUtils.getClass(BY_FILE_IO.get(fileIo), false);
    } else if (sdk != null
        && (fileIo.equals("HadoopFileIO") || (fileIo.equals("ResolvingFileIO") && !has(sdk)))) {
      FileSystem.getFileSystemClass(scheme, spark.sessionState().newHadoopConf());
    }
  }

  private static boolean has(String name) {
    try {
      ClassUtils.getClass(name, false);
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
