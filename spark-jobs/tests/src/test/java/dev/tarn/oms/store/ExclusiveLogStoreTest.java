package dev.tarn.oms.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExclusiveLogStoreTest {
  /** An object store that keeps the first write of a file, and fails every answer. */
  public static final class LostAnswers extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("lossy:///");
    }

    @Override
    public boolean hasPathCapability(org.apache.hadoop.fs.Path path, String capability) {
      return true;
    }

    @Override
    public Put createFile(org.apache.hadoop.fs.Path path) {
      return new Put(this, path);
    }
  }

  static final class Put extends FSDataOutputStreamBuilder<FSDataOutputStream, Put> {
    Put(LostAnswers fs, org.apache.hadoop.fs.Path path) {
      super(fs, path);
    }

    @Override
    public Put getThisBuilder() {
      return this;
    }

    @Override
    public FSDataOutputStream build() throws IOException {
      return new FSDataOutputStream(getFS().create(getPath(), false), null) {
        @Override
        public void close() throws IOException {
          super.close();
          throw new IOException("The connection was reset");
        }
      };
    }
  }

  @Test
  void aCommitWhoseAnswerIsLostHasWonAndAnotherHasNot(@TempDir Path log) throws IOException {
    Configuration conf = new Configuration();
    conf.set("fs.lossy.impl", LostAnswers.class.getName());
    org.apache.hadoop.fs.Path commit =
        new org.apache.hadoop.fs.Path("lossy:" + log.resolve("0.json"));
    ExclusiveLogStore store = new ExclusiveLogStore(conf);

    store.write(commit, List.of("mine").iterator(), false, conf);

    assertThatThrownBy(() -> store.write(commit, List.of("theirs").iterator(), false, conf))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(log.resolve("0.json")).hasContent("mine");
  }
}
