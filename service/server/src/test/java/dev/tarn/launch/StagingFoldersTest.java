package dev.tarn.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tarn.TestService;
import dev.tarn.engines.Engine;
import dev.tarn.engines.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StagingFoldersTest {
  private static final String FOLDER = "hdfs://slow/staging";

  private final StagingFolders staging = TestService.bean(StagingFolders.class);
  private final Engine hanging = TestService.bean(Engines.class).find("idle").orElseThrow();

  @Test
  void storageThatHangsHoldsUpNoOtherCallerAndIsTriedAgainAfterAFailure() throws IOException {
    for (int turn = 0; turn < 2; turn++) {
      UUID driver = UUID.randomUUID();
      FutureTask<Boolean> stuck =
          new FutureTask<>(() -> staging.tryDelete(hanging, driver, FOLDER));
      new Thread(stuck).start();
      Path launch = TestService.home().resolve("work/" + driver + "/launch");
      await().until(() -> Files.exists(launch));

      assertThat(staging.tryDelete(hanging, UUID.randomUUID(), FOLDER)).isFalse();

      ProcessHandle.of(Long.parseLong(Files.readString(launch).strip())).orElseThrow().destroy();
      assertThatThrownBy(stuck::get)
          .hasMessageContainingAll("cannot delete " + FOLDER, "cleanup.log");
    }
  }
}
