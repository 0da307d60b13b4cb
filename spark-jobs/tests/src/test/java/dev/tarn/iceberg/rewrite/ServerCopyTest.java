package dev.tarn.iceberg.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.ResolvingFileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;

class ServerCopyTest {
  private static final long GIB = 1L << 30;
  private static final Map<String, String> TARGET_SETTINGS =
      Map.of(
          "s3.sse.type", "kms",
          "s3.sse.key", "target-key",
          "s3.acl", "bucket-owner-full-control",
          "s3.write.tags.team", "sales",
          "s3.write.storage-class", "INTELLIGENT_TIERING",
          "s3.multipart.part-size-bytes", String.valueOf(GIB),
          "s3.multipart.threshold", "10");

  private final FakeS3 s3 = new FakeS3("one", 100);
  private final String run = UUID.randomUUID().toString();

  @Test
  void aCopyHasTheTargetsSettingsAndNothingOfTheOriginals() {
    FileIO source = io(ResolvingFileIO.class, s3, Map.of("s3.sse.type", "s3"));

    assertThat(copy(source, io(ResolvingFileIO.class, s3, TARGET_SETTINGS))).isTrue();

    CopyObjectRequest sent = s3.sent(CopyObjectRequest.class).get(0);
    assertThat(
            List.of(
                sent.sourceBucket() + "/" + sent.sourceKey(),
                sent.destinationBucket() + "/" + sent.destinationKey(),
                sent.copySourceIfMatch(),
                sent.metadataDirectiveAsString(),
                sent.taggingDirectiveAsString(),
                sent.tagging(),
                sent.serverSideEncryptionAsString(),
                sent.ssekmsKeyId(),
                sent.aclAsString(),
                sent.storageClassAsString()))
        .containsExactly(
            "from/t/a=%2F/f",
            "to/t_cow/f",
            "one",
            "REPLACE",
            "REPLACE",
            "team=sales",
            "aws:kms",
            "target-key",
            "bucket-owner-full-control",
            "INTELLIGENT_TIERING");
  }

  @Test
  void aFileOfOverFiveGigabytesIsCopiedInParts() {
    FakeS3 large = new FakeS3("one", 5 * GIB + 1);

    assertThat(copy(io(large, Map.of()), io(large, TARGET_SETTINGS))).isTrue();

    assertThat(large.sent(CreateMultipartUploadRequest.class))
        .singleElement()
        .extracting(
            CreateMultipartUploadRequest::tagging,
            CreateMultipartUploadRequest::serverSideEncryptionAsString,
            CreateMultipartUploadRequest::ssekmsKeyId,
            CreateMultipartUploadRequest::aclAsString,
            CreateMultipartUploadRequest::storageClassAsString)
        .containsExactly(
            "team=sales",
            "aws:kms",
            "target-key",
            "bucket-owner-full-control",
            "INTELLIGENT_TIERING");
    assertThat(large.sent(UploadPartCopyRequest.class))
        .allMatch(part -> part.copySourceIfMatch().equals("one"));
    assertThat(large.sent(CompleteMultipartUploadRequest.class).get(0).multipartUpload().parts())
        .map(CompletedPart::eTag)
        .containsExactly(
            "1 bytes=0-1073741823",
            "2 bytes=1073741824-2147483647",
            "3 bytes=2147483648-3221225471",
            "4 bytes=3221225472-4294967295",
            "5 bytes=4294967296-5368709119",
            "6 bytes=5368709120-5368709120");
  }

  @ParameterizedTest
  @CsvSource({"100, 0", "100000000, 1"})
  void aRefusedCopyIsCleanedUpAndNotAskedForAgain(long bytes, int aborts) {
    FakeS3 refusing = new FakeS3("one", bytes).refusingCopies();
    FileIO io = io(refusing, Map.of());

    assertThat(copy(io, io)).isFalse();
    List<Object> asked = refusing.sent(Object.class);
    assertThat(copy(io, io)).isFalse();

    assertThat(refusing.sent(Object.class)).isEqualTo(asked);
    assertThat(refusing.sent(AbortMultipartUploadRequest.class)).hasSize(aborts);
  }

  @Test
  void anObjectOfTheSameNameAndSizeInAnotherStoreIsNotCopied() {
    FakeS3 other = new FakeS3("another", 100);

    assertThat(copy(io(s3, Map.of()), io(other, Map.of()))).isFalse();

    assertThat(other.sent(CopyObjectRequest.class)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"s3.endpoint, http://127.0.0.1:2", "s3.sse.type, custom"})
  void nothingIsAskedAcrossEndpointsOrWithACustomersKey(String setting, String value) {
    FileIO plain = io(s3, Map.of());
    FileIO other = io(s3, Map.of(setting, value, "s3.sse.key", "key", "s3.sse.md5", "digest"));

    assertThat(copy(plain, other)).isFalse();
    assertThat(copy(other, plain)).isFalse();

    assertThat(s3.sent(Object.class)).isEmpty();
  }

  private boolean copy(FileIO from, FileIO to) {
    return ServerCopy.copy(
        from.newInputFile("s3a://from/t/a=%2F/f"), to.newOutputFile("s3://to/t_cow/f"), run);
  }

  private static FileIO io(FakeS3 store, Map<String, String> settings) {
    return io(S3FileIO.class, store, settings);
  }

  private static FileIO io(Class<?> kind, FakeS3 store, Map<String, String> settings) {
    return CatalogUtil.loadFileIO(kind.getName(), store.with(settings), new Configuration(false));
  }
}
