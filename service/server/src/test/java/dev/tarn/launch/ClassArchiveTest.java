package dev.tarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassArchiveTest {
  private static final String CRC32C_OF_DIGITS = "e3069283";

  @TempDir Path folder;
  @TempDir Path install;

  @BeforeEach
  void install() throws IOException {
    Files.createDirectory(install.resolve("spark jars"));
    for (String jar : List.of("spark jars/core.jar", "jobs.jar")) {
      new JarOutputStream(Files.newOutputStream(install.resolve(jar)), new Manifest()).close();
    }
  }

  @Test
  void aDamagedArchiveIsDeleted() throws IOException {
    Path file = plant();
    assertThat(archive().find()).contains(file);

    Files.writeString(file, "123456780");

    assertThat(archive().find()).isEmpty();
    assertThat(file).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"134,true,true", "1,false,true", "1,true,false", "137,false,false", "75,false,false"})
  void itIsBlamedForACrashOrAFailedStart(int status, boolean hadCalledBack, boolean blamed) {
    assertThat(QuickStarts.mayBeDueToArchive(status, hadCalledBack)).isEqualTo(blamed);
  }

  @Test
  void anArchiveOfOtherJarsIsNotUsed() throws IOException {
    plant();

    touch("spark jars/core.jar");

    assertThat(archive().find()).isEmpty();
  }

  @Test
  void classesThatWouldCrashADriverWithAnAgentAreLeftOut() throws IOException {
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(install.resolve("jobs.jar")))) {
      jar.putNextEntry(new JarEntry("META-INF/versions/11/org/Cleaner$1.class"));
    }
    Set<String> lines =
        Set.of(
            "org/Plain",
            "org/Cleaner$1",
            "@lambda-proxy org/Cleaner$1 run",
            "@lambda-form-invoker [SPECIES_RESOLVE] java.lang.invoke.BoundMethodHandle$Species_LJ");

    assertThat(archive().safeUnderAgents(lines)).containsExactly("org/Plain");
  }

  @Test
  @Tag("slow")
  void itIsMadeAgainOnlyForManyNewClassesAndSurvivesAFailedDump() throws Exception {
    Path old = plant();
    touch("jobs.jar");
    List<String> classes =
        new ArrayList<>(
            Files.readAllLines(Path.of(System.getProperty("java.home"), "lib/classlist"), UTF_8));

    archive().add(classes);
    Path made = archive().find().orElseThrow();
    FileTime madeAt = Files.getLastModifiedTime(made);
    classes.add("java/sql/Date");
    archive().add(classes);

    assertThat(old).doesNotExist();
    assertThat(Files.getLastModifiedTime(made)).isEqualTo(madeAt);

    List<String> garbage = IntStream.range(0, 1000).mapToObj(i -> "@garbage " + i).toList();
    assertThatIOException().isThrownBy(() -> archive().add(garbage));

    assertThat(archive().find()).contains(made);
    assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
  }

  private Path plant() throws IOException {
    return Files.writeString(
        folder.resolve(archive().key() + "-" + CRC32C_OF_DIGITS + ".jsa"), "123456789");
  }

  private void touch(String jar) throws IOException {
    Files.setLastModifiedTime(install.resolve(jar), FileTime.fromMillis(0));
  }

  private ClassArchive archive() throws IOException {
    return ClassArchive.of(folder, install.resolve("spark jars"), install.resolve("jobs.jar"));
  }
}
