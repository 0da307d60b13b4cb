package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Job;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("full")
class SettingsIT {
  @TempDir Path home;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sever.port: 1                                 | sever.port in
      tarn.engines.local.max-runing: hush           | tarn.engines.local.max-runing
      tarn.jobs.lease: soon                         | tarn.jobs.lease
      tarn.jobs.lease: 0s                           | tarn.jobs.lease must be at least 1s
      tarn.jobs.retention: 86400                    | tarn.jobs.retention needs a unit
      tarn: [                                       | is not valid YAML at line 1
      """)
  void aWrongSettingStopsStartUpWithItsName(String yaml, String message) throws Exception {
    try (TarnProcess tarn = new TarnProcess(home).settings(yaml)) {
      assertThat(tarn.launch().waitFor()).isNotZero();
      assertThat(tarn.log()).contains(message).doesNotContain("\tat ", "hush");
    }
  }

  @Test
  @Tag("slow")
  void aFullQueueAnswers429AndAHomeServesOneService() throws Exception {
    try (TarnProcess tarn =
            new TarnProcess(home)
                .settings("tarn: {jobs: {max-queued: 1}, engines: {local: {max-running: 0}}}")
                .start();
        TarnProcess twin = new TarnProcess(home)) {
      Job waiting = tarn.api.conversions().submitConversion(Lake.request("s", "a"), "key");

      ApiException refused =
          catchThrowableOfType(ApiException.class, () -> tarn.submit(Lake.request("s", "b")));

      assertThat(refused.getCode()).isEqualTo(429);
      assertThat(refused.getResponseHeaders().firstValue("Retry-After")).isPresent();
      assertThat(twin.launch().waitFor()).isNotZero();
      assertThat(twin.log()).contains("is in use by another Tarn service");
      assertThat(tarn.api.conversions().submitConversion(Lake.request("s", "a"), "key").getId())
          .isEqualTo(waiting.getId());
    }
  }
}
