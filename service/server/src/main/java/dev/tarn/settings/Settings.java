package dev.tarn.settings;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Everything under {@code tarn} in tarn.yaml.
 *
 * @param home the folder that holds this replica's state
 * @param install the unpacked archive; bin/tarn sets it
 * @param classArchive the folder of the class data archive, or "off"; a relative path starts at the
 *     home
 * @param port the HTTP port; 0 picks a free one
 * @param adminToken the first token; generated into the home when unset
 * @param secretKey encrypts stored secrets; generated into the home when unset
 */
@ConfigurationProperties(prefix = "tarn", ignoreUnknownFields = false)
public record Settings(
    Path home,
    @DefaultValue(".") Path install,
    @DefaultValue("class-archive") Path classArchive,
    @DefaultValue("8080") int port,
    @Nullable String adminToken,
    @Nullable String secretKey,
    @DefaultValue Map<String, EngineSettings> engines,
    @DefaultValue JobSettings jobs,
    @DefaultValue WebhookSettings webhooks,
    @DefaultValue OidcSettings oidc) {
  public Settings {
    // Spring leaves a reference to an unset variable as it is, and that text is no secret.
    SettingException.check(
        adminToken == null || !adminToken.matches("\\$\\{.*}"),
        "tarn.admin-token",
        "names a variable that is not set");
  }

  @Override
  public String toString() {
    return "Settings of " + home;
  }
}
