package dev.tarn.clusters;

import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.Secrets;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps secrets out of the ConfigMap and the pod specs in which Spark puts all of its settings. */
final class PodSecrets {
  private static final Pattern VARIABLE =
      Pattern.compile("spark\\.(?:kubernetes\\.(driver)|(executor))Env\\.(.+)");

  // Spark reads these before Tarn's code runs. Most only name a secret, or switch one on.
  private static final Pattern READ_AT_START =
      Pattern.compile(
          "spark\\.((kubernetes|kerberos|security|redaction)\\..*|driver\\.extraJavaOptions|jars(\\..*)?|files|archives|.*\\.file)");

  private PodSecrets() {}

  /** Points the submission's secret settings at the Secret of this name, and returns its data. */
  static Map<String, String> take(Submit submit, String name) {
    Map<String, String> data = new TreeMap<>();
    Map<String, String> file = submit.file();
    data.put(DriverProtocol.TOKEN_VARIABLE, submit.launchToken());
    refer(file, "driver", DriverProtocol.TOKEN_VARIABLE, name, DriverProtocol.TOKEN_VARIABLE);
    for (Map.Entry<String, String> setting : new TreeMap<>(file).entrySet()) {
      String key = setting.getKey();
      String value = setting.getValue();
      Matcher variable = VARIABLE.matcher(key);
      boolean isVariable = variable.matches();
      boolean movable = isVariable || !READ_AT_START.matcher(key).matches();
      if (!movable || !Secrets.isSecret(key, value) || value.matches("true|false|")) {
        continue;
      }
      String entry = Secrets.VARIABLE_PREFIX + data.size();
      data.put(entry, value);
      refer(file, "driver", entry, name, entry);
      // For the uploads that spark-submit makes from here.
      submit.environment().put(entry, value);
      if (isVariable) {
        file.remove(key);
        refer(
            file,
            variable.group(1) == null ? "executor" : "driver",
            variable.group(3),
            name,
            entry);
        // The driver masks the secrets that it finds in its settings.
        file.put("spark.tarn.masked." + entry, Secrets.reference(entry));
      } else {
        file.put(key, Secrets.reference(entry));
      }
    }
    return data;
  }

  private static void refer(
      Map<String, String> file, String role, String variable, String secret, String entry) {
    file.put("spark.kubernetes." + role + ".secretKeyRef." + variable, secret + ":" + entry);
  }
}
