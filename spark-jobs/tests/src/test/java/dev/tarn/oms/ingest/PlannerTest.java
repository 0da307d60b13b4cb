package dev.tarn.oms.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oms.store.Cursor;
import dev.tarn.oms.store.HadoopFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** On a local disk, and on storage that can only list whole folders. */
@ParameterizedClass
@ValueSource(strings = {"file", "remote"})
class PlannerTest {
  private static final Cursor NEW = new Cursor(0, -1, 0, false);
  private static final List<String> REQUESTS = new ArrayList<>();

  private final String scheme;
  @TempDir Path table;

  PlannerTest(String scheme) {
    this.scheme = scheme;
  }

  /** Records its requests, and one more for each entry that it lists. */
  public static final class Remote extends FilterFileSystem {
    public Remote() {
      super(
          new RawLocalFileSystem() {
            @Override
            public URI getUri() {
              return URI.create("remote:///");
            }
          });
    }

    @Override
    public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
      REQUESTS.add("status");
      return super.getFileStatus(path);
    }

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer) throws IOException {
      REQUESTS.add("open");
      return super.open(path, buffer);
    }

    @Override
    public FileStatus[] listStatus(org.apache.hadoop.fs.Path path) throws IOException {
      REQUESTS.add("list");
      FileStatus[] entries = super.listStatus(path);
      REQUESTS.addAll(Collections.nCopies(entries.length, "entry"));
      return entries;
    }
  }

  @Test
  void readsWhatCameAfterTheCursorAndNoOtherKindOfFile() throws IOException {
    commits(0, 4);
    write(name(1) + "." + name(3) + ".compacted.json", "{}");
    write(name(4) + ".crc", "{}");
    write(name(5) + ".json.tmp", "{}");

    assertThat(reads(plan(NEW)))
        .containsExactly("0/0 COMMIT", "0/1 COMMIT", "0/2 COMMIT", "0/3 COMMIT", "0/4 COMMIT");
    assertThat(reads(plan(at(2)))).containsExactly("0/3 COMMIT", "0/4 COMMIT");
    assertThat(plan(at(4)))
        .matches(plan -> plan.reads().isEmpty() && plan.failure() == null && plan.staged() == null);
  }

  @Test
  void aPollOfALongLogAsksForNoMoreThanOneOfAShortLog() throws IOException {
    commits(0, 9);
    List<String> young = requests(at(8));
    commits(10, 999);

    assertThat(requests(at(998))).isEqualTo(young).doesNotContain("entry");
    assertThat(plan(at(9)).reads()).hasSize(990);
  }

  @Test
  void stopsAtAMissingCommitUnlessACheckpointStandsInForIt() throws IOException {
    commits(0, 2);
    commits(4, 4);
    assertThat(reads(plan(at(1)))).containsExactly("0/2 COMMIT");
    assertThat(plan(at(1)).failure().message()).contains(name(3) + ".json", "missing");

    Files.delete(log(name(4) + ".json"));
    commits(7, 9);
    write(name(8) + ".checkpoint.0000000001.0000000002.parquet", "half");
    write("_last_checkpoint", "{\"version\":8}");
    assertThat(plan(at(2)).failure().code()).isEqualTo("MISSING_COMMIT");

    write(name(8) + ".checkpoint.0000000002.0000000002.parquet", "other half");
    TablePlan plan = plan(at(2));
    assertThat(reads(plan))
        .containsExactly("0/8 CHECKPOINT", "0/7 DETACHED", "0/8 DETACHED", "0/9 COMMIT");
    assertThat(plan.reads().get(0).note()).contains("4 of the commits 3 to 8");
    assertThat(reads(plan.limit(1))).endsWith("0/8 DETACHED");
  }

  @Test
  void anotherCommitAtTheCursorOrAShorterLogIsANewTableButADamagedCommitIsNot() throws IOException {
    commits(0, 1);
    Cursor cursor = at(1);
    write(name(1) + ".json", "{\"commitInfo\":{");
    assertThat(plan(cursor).failure().code()).isEqualTo("UNREADABLE_COMMIT");

    write(name(1) + ".json", "{\"commitInfo\":{}}");
    assertThat(reads(plan(cursor))).containsExactly("1/0 COMMIT", "1/1 COMMIT");

    Files.delete(log(name(1) + ".json"));
    assertThat(reads(plan(cursor))).containsExactly("1/0 COMMIT");
  }

  @Test
  void tellsAFolderWithNoLogFromALogWithNoCommitAndSeesStagedCommitsPastTheLog()
      throws IOException {
    assertThat(plan(NEW).log()).isEqualTo(TablePlan.Log.NONE);

    write("_staged_commits/" + name(0) + "." + UUID.randomUUID() + ".json", "{}");
    assertThat(plan(NEW))
        .extracting(TablePlan::log, TablePlan::staged)
        .containsExactly(TablePlan.Log.NO_COMMITS, 0L);

    commits(0, 1);
    assertThat(plan(at(1)).staged()).isNull();
    write("_staged_commits/" + name(3) + "." + UUID.randomUUID() + ".json", "{}");
    assertThat(plan(at(1)).staged()).isEqualTo(3);
  }

  @Test
  void readsPastAnEmptyCommitOnceAnotherFollowsIt() throws IOException {
    commits(0, 2);
    Cursor beforeItWasEmptied = at(2);
    write(name(2) + ".json", "");
    assertThat(plan(at(1)).failure().message()).contains(name(2) + ".json", "empty");
    assertThat(plan(beforeItWasEmptied).failure().code()).isEqualTo("UNREADABLE_COMMIT");

    commits(3, 3);
    assertThat(reads(plan(at(1)))).containsExactly("0/2 COMMIT", "0/3 COMMIT");
    assertThat(reads(plan(at(2)))).containsExactly("0/3 COMMIT");
    assertThat(reads(plan(beforeItWasEmptied)))
        .containsExactly("1/0 COMMIT", "1/1 COMMIT", "1/2 COMMIT", "1/3 COMMIT");
  }

  @Test
  void theCheckpointAfterAnEmptyCommitIsReadInTheSameBatch() throws IOException {
    commits(0, 5);
    write(name(2) + ".json", "");
    write(name(4) + ".checkpoint.parquet", "whole");

    assertThat(reads(plan(at(1)).limit(1)))
        .containsExactly("0/2 COMMIT", "0/3 COMMIT", "0/4 CHECKPOINT", "0/4 DETACHED");
    assertThat(reads(plan(at(1)))).endsWith("0/4 DETACHED", "0/5 COMMIT");
  }

  @Test
  void onlyACheckpointStandsInForAnEmptyFirstCommit() throws IOException {
    commits(1, 2);
    write(name(0) + ".json", "");
    assertThat(plan(NEW).failure().code()).isEqualTo("UNREADABLE_COMMIT");

    write(name(1) + ".checkpoint.parquet", "whole");
    assertThat(reads(plan(NEW)))
        .containsExactly("0/1 CHECKPOINT", "0/0 DETACHED", "0/1 DETACHED", "0/2 COMMIT");
  }

  private TablePlan plan(Cursor cursor) {
    Configuration conf = new Configuration();
    conf.set("fs.remote.impl", Remote.class.getName());
    return Planner.plan(
        new HadoopFiles(conf), new org.apache.hadoop.fs.Path(scheme + ":" + table), cursor);
  }

  private List<String> requests(Cursor cursor) {
    REQUESTS.clear();
    assertThat(plan(cursor).reads()).hasSize(1);
    return List.copyOf(REQUESTS);
  }

  private Cursor at(long version) throws IOException {
    return new Cursor(
        0,
        version,
        CommitFile.fingerprint(Files.readAllBytes(log(name(version) + ".json"))),
        false);
  }

  private static List<String> reads(TablePlan plan) {
    return plan.reads().stream()
        .map(read -> read.incarnation() + "/" + read.entry().version() + " " + read.origin())
        .toList();
  }

  private void commits(long first, long last) throws IOException {
    for (long version = first; version <= last; version++) {
      write(name(version) + ".json", "{\"commitInfo\":{\"timestamp\":" + version + "}}");
    }
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(log(name).getParent());
    Files.writeString(log(name), text);
  }

  private Path log(String name) {
    return table.resolve("_delta_log").resolve(name);
  }

  private static String name(long version) {
    return String.format(Locale.ROOT, "%020d", version);
  }
}
