package dev.tarn.driver;

import dev.tarn.contract.driver.Secrets;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts Spark with what the jobs need on top of the engine's settings. */
final class Sessions {
  private static final String REDACTION = "spark.redaction.regex";
  private static final String CLASSIC_SESSION = "org.apache.spark.sql.classic.SparkSession";

  private Sessions() {}

  /** The settings that spark-submit gave, with these on top. */
  static Map<String, String> conf(Map<String, String> added) {
    Map<String, String> conf = new HashMap<>();
    System.getProperties().stringPropertyNames().stream()
        .filter(key -> key.startsWith("spark."))
        .forEach(key -> conf.put(key, Secrets.resolve(System.getProperty(key), System.getenv())));
    conf.putAll(added);
    return conf;
  }

  static SparkSession start(Map<String, String> settings) {
    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    if (SparkSession.getDefaultSession().isEmpty()) {
      Preflight.check(conf.get("spark.master", ""));
      LocalFiles.install(conf);
    }
    JobPlugin.all().forEach(plugin -> plugin.prepare(conf));
    conf.set(
        REDACTION, Secrets.REGEX + (conf.contains(REDACTION) ? "|" + conf.get(REDACTION) : ""));
    return getOrCreate(conf);
  }

  /** Spark 4's own builder finds this class by Scala's reflection, which is slow to start. */
  private static SparkSession getOrCreate(SparkConf conf) {
    try {
      Object builder = Class.forName(CLASSIC_SESSION).getMethod("builder").invoke(null);
      builder.getClass().getMethod("config", SparkConf.class).invoke(builder, conf);
      return (SparkSession) builder.getClass().getMethod("getOrCreate").invoke(builder);
    } catch (InvocationTargetException e) {
      return ExceptionUtils.rethrow(e.getCause());
    } catch (ReflectiveOperationException onSpark3) {
      return SparkSession.builder().config(conf).getOrCreate();
    }
  }
}
