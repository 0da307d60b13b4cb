package dev.tarn.contract.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedRootsTest {
  private final AllowedRoots roots = new AllowedRoots(List.of("/srv/lake/", "s3a://ops/results"));

  @ParameterizedTest
  @CsvSource({
    "/srv/lake, file:/srv/lake",
    "file:///srv//lake/./a b/../c/, file:/srv/lake/c",
    "s3://ops/results/today, s3://ops/results/today",
    "S3A://ops/results, s3a://ops/results"
  })
  void pathsUnderARootComeBackNormalised(String path, String normal) {
    assertThat(roots.check(path)).isEqualTo(normal);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "lake/x",
        "/srv/lake2",
        "/srv/lake/../other",
        "/srv/lake/%2e%2e/other",
        "file://host/srv/lake",
        "hdfs:/srv/lake",
        "s3a://ops/results-old",
        "s3a://ops",
        "s3a://key:secret@ops/results"
      })
  void otherPathsAreRefused(String path) {
    assertThatThrownBy(() -> roots.check(path)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aLinkDoesNotLeadOutOfARoot(@TempDir Path folder) throws IOException {
    Path root = Files.createDirectory(folder.resolve("root"));
    Files.createSymbolicLink(root.resolve("door"), folder);
    AllowedRoots local = new AllowedRoots(List.of(root.toString()));

    assertThat(local.allows(root + "/new/folder")).isTrue();
    assertThat(local.allows(root + "/door/new")).isFalse();
  }
}
