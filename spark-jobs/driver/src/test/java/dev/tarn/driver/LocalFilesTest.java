package dev.tarn.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFilesTest {
  @TempDir java.nio.file.Path folder;
  private final LocalFiles files = new LocalFiles();

  @BeforeEach
  void open() throws IOException {
    files.initialize(URI.create("file:///"), new Configuration());
  }

  @Test
  void aFileGetsThePermissionsThatHadoopAsksFor() throws IOException {
    FileSystem.create(files, path("a"), new FsPermission("640")).close();

    assertThat(Files.getPosixFilePermissions(folder.resolve("a")))
        .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
  }

  @Test
  void aRenameReplacesNoFile() throws IOException {
    Files.writeString(folder.resolve("a"), "first");
    Files.writeString(folder.resolve("b"), "second");

    assertThat(files.rename(path("a"), path("v1"))).isTrue();
    assertThat(files.rename(path("b"), path("v1"))).isFalse();
    assertThat(folder.resolve("v1")).hasContent("first");
  }

  @Test
  void aStreamsCheckpointFileIsReplacedOnlyWhenItSaysSo() throws IOException {
    Configuration conf = new Configuration();
    conf.set("fs.AbstractFileSystem.file.impl", LocalFiles.Context.class.getName());
    FileContext context = FileContext.getFileContext(URI.create("file:///"), conf);
    Files.writeString(folder.resolve("draft"), "second");
    Files.writeString(folder.resolve("0"), "first");

    assertThatThrownBy(() -> context.rename(path("draft"), path("0")))
        .isInstanceOf(FileAlreadyExistsException.class);
    context.rename(path("draft"), path("0"), Options.Rename.OVERWRITE);
    assertThat(folder.resolve("0")).hasContent("second");
  }

  private Path path(String name) {
    return new Path(folder.resolve(name).toUri());
  }
}
