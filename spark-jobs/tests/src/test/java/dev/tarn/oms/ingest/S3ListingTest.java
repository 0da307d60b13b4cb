package dev.tarn.oms.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oms.store.Cursor;
import dev.tarn.oms.store.HadoopFiles;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Servers that list in odd ways, behind a fake S3A. BundledAwsIT has the real S3A. */
class S3ListingTest {
  private static final Cursor NEW = new Cursor(0, -1, 0, false);
  private static final int PAGE = 3;

  /** The names that any listing gave. */
  private static final List<String> LISTED = new ArrayList<>();

  private static Server server;
  private static int requests;

  @TempDir Path table;

  enum Server {
    ORDINARY,
    REFUSES_START_AFTER,
    IGNORES_START_AFTER,
    GIVES_NO_NEXT_PAGE,
    HIDES_THE_TAIL,
    HIDES_EVERYTHING
  }

  /** Its keys are the paths of local files, and it lists a folder in reverse. */
  public static final class S3AFileSystem extends FilterFileSystem {
    public S3AFileSystem() {
      super(
          new RawLocalFileSystem() {
            @Override
            protected void checkPath(org.apache.hadoop.fs.Path path) {}

            @Override
            public URI getUri() {
              return URI.create("s3a://lake");
            }
          });
    }

    public String getBucket() {
      return "lake";
    }

    public Client getS3AInternals() {
      return new Client();
    }

    @Override
    public FileStatus[] listStatus(org.apache.hadoop.fs.Path path) throws IOException {
      FileStatus[] files =
          server == Server.HIDES_EVERYTHING ? new FileStatus[0] : super.listStatus(path);
      Arrays.sort(files, Comparator.reverseOrder());
      Stream.of(files).forEach(file -> LISTED.add(file.getPath().getName()));
      return files;
    }
  }

  public static final class Client implements S3Client {
    public S3Client getAmazonS3Client(String reason) {
      return this;
    }

    @Override
    public ListObjectsV2Response listObjectsV2(ListObjectsV2Request request) {
      requests++;
      if (server == Server.REFUSES_START_AFTER) {
        throw S3Exception.builder().statusCode(501).build();
      }
      String after =
          request.continuationToken() != null
              ? request.continuationToken()
              : server == Server.IGNORES_START_AFTER ? "" : request.startAfter();
      List<S3Object> left =
          Stream.ofNullable(new File("/" + request.prefix()).getParentFile().listFiles())
              .flatMap(Stream::of)
              .filter(file -> server != Server.HIDES_THE_TAIL && server != Server.HIDES_EVERYTHING)
              .sorted()
              .map(
                  file ->
                      S3Object.builder()
                          .key(file.getPath().substring(1))
                          .size(file.length())
                          .lastModified(Instant.ofEpochMilli(file.lastModified()))
                          .build())
              .filter(
                  object ->
                      object.key().startsWith(request.prefix())
                          && object.key().compareTo(after) > 0)
              .toList();
      List<S3Object> page = left.stream().limit(PAGE).toList();
      page.forEach(object -> LISTED.add(new File(object.key()).getName()));
      boolean more = left.size() > PAGE;
      return ListObjectsV2Response.builder()
          .contents(page)
          .isTruncated(more)
          .nextContinuationToken(
              more && server != Server.GIVES_NO_NEXT_PAGE ? page.get(PAGE - 1).key() : null)
          .build();
    }

    @Override
    public String serviceName() {
      return "s3";
    }

    @Override
    public void close() {}
  }

  @BeforeEach
  void twelveCommits() throws IOException {
    server = Server.ORDINARY;
    requests = 0;
    LISTED.clear();
    Files.createDirectory(table.resolve("_delta_log"));
    for (int version = 0; version < 12; version++) {
      Files.writeString(commit(version), "{\"commitInfo\":{\"timestamp\":" + version + "}}");
    }
  }

  @Test
  void aPollListsOnlyTheEndOfTheLog() throws IOException {
    assertThat(versions(plan("lake", at(10)))).containsExactly(11L);

    assertThat(LISTED).containsExactly(name(10), name(11));
  }

  @Test
  void aDirectoryBucketIsAskedForOneCommitAfterTheOther() throws IOException {
    assertThat(versions(plan("lake--usw2-az1--x-s3", at(10)))).containsExactly(11L);
    assertThat(LISTED).isEmpty();

    assertThat(versions(plan("lake--usw2-az1--x-s3", NEW))).isEqualTo(from(0));
    assertThat(requests).isZero();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "HIDES_EVERYTHING")
  void everyCommitIsFoundHoweverTheServerListsATail(Server odd) throws IOException {
    server = odd;

    assertThat(versions(plan("lake", NEW))).isEqualTo(from(0));
    assertThat(versions(plan("lake", at(4)))).isEqualTo(from(5));
  }

  @Test
  void aLogIsNotTakenForEmptyWhileACommitCanBeFoundByName() throws IOException {
    server = Server.HIDES_EVERYTHING;
    assertFails(NEW, 0);

    Files.delete(commit(0));
    assertFails(at(4), 4);

    Files.writeString(commit(0).resolveSibling("_last_checkpoint"), "{\"version\":10}");
    assertFails(NEW, 10);
  }

  private void assertFails(Cursor cursor, long hidden) {
    TablePlan plan = plan("lake", cursor);

    assertThat(plan.log()).isEqualTo(TablePlan.Log.COMMITS);
    assertThat(plan.failure().code()).isEqualTo("STORAGE_FAILED");
    assertThat(plan.failure().message()).contains("listing lacks " + name(hidden));
  }

  private TablePlan plan(String bucket, Cursor cursor) {
    Configuration conf = new Configuration();
    conf.set("fs.s3a.impl", S3AFileSystem.class.getName());
    conf.setBoolean("fs.s3a.impl.disable.cache", true);
    return Planner.plan(
        new HadoopFiles(conf), new org.apache.hadoop.fs.Path("s3a://" + bucket + table), cursor);
  }

  private static List<Long> versions(TablePlan plan) {
    assertThat(plan.failure()).isNull();
    return plan.reads().stream().map(read -> read.entry().version()).toList();
  }

  private static List<Long> from(long first) {
    return LongStream.range(first, 12).boxed().toList();
  }

  private Cursor at(long version) throws IOException {
    return new Cursor(
        0, version, CommitFile.fingerprint(Files.readAllBytes(commit(version))), false);
  }

  private Path commit(long version) {
    return table.resolve("_delta_log").resolve(name(version));
  }

  private static String name(long version) {
    return String.format(Locale.ROOT, "%020d.json", version);
  }
}
