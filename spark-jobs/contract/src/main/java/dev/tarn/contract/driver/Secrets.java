package dev.tarn.contract.driver;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Tells which Spark settings are secret. */
public final class Secrets {
  /**
   * Matches a secret setting's key, or a value that carries credentials. Fit for Spark's own use.
   */
  public static final String REGEX =
      "(?i)secret|passw(or)?d|token|credential(?!s[._-]?provider)|(api|access|account|private|encryption)[._-]?key"
          + "|authorization|://[^/@\\s]+:[^/@\\s]+@";

  public static final String MASK = "***";

  private static final Pattern SECRET = Pattern.compile(REGEX);
  private static final Pattern CREDENTIALS_IN_URL =
      Pattern.compile("(?i)(secret|passw(or)?d|token|key|sig)=|://[^/@\\s]+:[^/@\\s]+@");

  private Secrets() {}

  public static boolean isSecret(String key, String value) {
    return SECRET.matcher(key).find() || CREDENTIALS_IN_URL.matcher(value).find();
  }

  /** The settings with each secret value replaced by {@link #MASK}. */
  public static Map<String, String> masked(Map<String, String> conf) {
    Map<String, String> shown = new TreeMap<>(conf);
    shown.replaceAll((key, value) -> isSecret(key, value) ? MASK : value);
    return shown;
  }
}
