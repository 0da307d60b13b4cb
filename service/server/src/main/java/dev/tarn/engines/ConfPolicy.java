package dev.tarn.engines;

import dev.tarn.contract.input.Faults;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.springframework.util.PatternMatchUtils;

/** The Spark settings that a request may set. Others could run code or redirect credentials. */
public record ConfPolicy(List<String> patterns) {
  // No wildcard over spark.sql.adaptive or spark.sql.files: keys there name classes or skip files.
  static final ConfPolicy DEFAULT =
      new ConfPolicy(
          List.of(
              "spark.driver.cores",
              "spark.driver.memory",
              "spark.driver.memoryOverhead",
              "spark.driver.maxResultSize",
              "spark.executor.cores",
              "spark.executor.instances",
              "spark.executor.memory",
              "spark.executor.memoryOverhead",
              "spark.cores.max",
              "spark.default.parallelism",
              "spark.dynamicAllocation.*",
              "spark.memory.*",
              "spark.sql.shuffle.partitions",
              "spark.sql.autoBroadcastJoinThreshold",
              "spark.sql.broadcastTimeout",
              "spark.sql.adaptive.enabled",
              "spark.sql.adaptive.advisoryPartitionSizeInBytes",
              "spark.sql.adaptive.coalescePartitions.*",
              "spark.sql.adaptive.skewJoin.*",
              "spark.sql.files.maxPartitionBytes",
              "spark.sql.files.openCostInBytes",
              "databricks.labs.deltaoms.*",
              "spark.databricks.labs.deltaoms.*",
              "spark.hadoop.wxd.apikey"));

  private static final Pattern KEY = Pattern.compile("[\\w.-]{1,200}");
  private static final Pattern MEMORY_KEY =
      Pattern.compile("spark\\.(driver|executor)\\.memory(Overhead)?");
  private static final Pattern SIZE = Pattern.compile("(?i)\\d{1,12}([kmgt]b?)?");

  // Whole keys are listed, since many keys that look like credentials name an endpoint or a class.
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          """
          spark\\.sql\\.catalog\\.[^.]+\\.(
              credential | token | header\\.Authorization | jdbc\\.password | rest\\.auth\\.basic\\.password
              | (s3|rest)\\.(access-key-id|secret-access-key|session-token)
              | gcs\\.oauth2\\.token | adls\\.auth\\.shared-key\\.account\\.key | adls\\.sas-token\\..+)
          | spark\\.hadoop\\.fs\\.(s3a|s3a\\.bucket\\.[^.]+|cos\\.[^.]+)\\.(access\\.key|secret\\.key|session\\.token)
          | spark\\.hadoop\\.fs\\.azure\\.account\\.(key|oauth2\\.client\\.secret)\\.[^.]+\\.(dfs|blob)\\.core\\.windows\\.net
          | spark\\.(hadoop\\.)?hive\\.metastore\\.client\\.plain\\.password
          """,
          Pattern.COMMENTS);

  // These choose who a driver is, or which of the service's files is sent along as its keytab.
  private static final Pattern KERBEROS_LOGIN =
      Pattern.compile(
          "(?i).*(keytab|krb5|ticket\\.cache).*|spark\\.((kerberos|yarn)\\.principal|kubernetes\\.kerberos\\..*)");

  private static final int MAX_VALUE_LENGTH = 16_384;

  /** Files a fault for each setting that is not allowed. No fault quotes a value. */
  public void check(Map<String, String> conf, Faults faults) {
    conf.forEach(
        (key, value) -> {
          if (!KEY.matcher(key).matches() || !allows(key)) {
            faults.add(key, "is not in the engine's allowed-conf");
          } else if (KERBEROS_LOGIN.matcher(key).matches()) {
            faults.add(
                key, "chooses a Kerberos login, which only the engine's properties file may");
          } else if (value.length() > MAX_VALUE_LENGTH) {
            faults.add(key, "must be at most " + MAX_VALUE_LENGTH + " characters long");
          } else if (value.contains("${")) {
            // Spark and Hadoop would fill in the engine's own settings and environment.
            faults.add(key, "must not hold a ${...} reference");
          } else if (MEMORY_KEY.matcher(key).matches() && !SIZE.matcher(value).matches()) {
            faults.add(key, "must be a size such as 512m or 4g");
          }
        });
  }

  /** Whether a setting is neither one of those allowed by default, nor a known credential. */
  public static boolean mayRedirect(String key) {
    return !DEFAULT.allows(key) && !CREDENTIAL.matcher(key).matches();
  }

  /** The settings that may decide which tables a driver finds, and whether it may read them. */
  public static Map<String, String> forCatalogs(Map<String, String> conf) {
    Map<String, String> kept = new TreeMap<>(conf);
    kept.keySet().removeIf(key -> DEFAULT.allows(key) && !key.startsWith("spark.hadoop."));
    return kept;
  }

  private boolean allows(String key) {
    return patterns.stream()
        .anyMatch(pattern -> PatternMatchUtils.simpleMatchIgnoreCase(pattern, key));
  }
}
