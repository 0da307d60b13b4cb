package dev.tarn.settings;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.core.env.MapPropertySource;

/** Keeps the names and values of each engine's {@code env} as they were typed. */
final class EngineVariables {
  private static final Pattern VARIABLE = Pattern.compile("(tarn\\.engines\\..+\\.env)\\.(\\w+)");

  private EngineVariables() {}

  static MapPropertySource asTyped(MapPropertySource document) {
    Map<String, Object> settings = new LinkedHashMap<>();
    document.getSource().forEach((key, value) -> settings.put(exactKey(key, document), value));
    return new OriginTrackedMapPropertySource(document.getName(), settings);
  }

  private static String exactKey(String key, MapPropertySource document) {
    Matcher variable = VARIABLE.matcher(key);
    if (!variable.matches()) {
      return key;
    }
    // YAML has turned 0022 into 18, 3.10 into 3.1 and no into false by now.
    SettingException.check(
        document.getProperty(key) instanceof String,
        key,
        "must be in quotes, or YAML reads it as a number or a boolean");
    // Without brackets, Spring takes http_proxy and HTTP_PROXY for one key.
    return variable.replaceFirst("$1[$2]");
  }
}
