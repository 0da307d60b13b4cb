package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.table.files.TableFiles;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.MetadataDirective;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.Tagging;
import software.amazon.awssdk.services.s3.model.TaggingDirective;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;

/**
 * Copies one object within S3, by the target's credentials. The copy has the encryption, ACL, tags
 * and storage class that Iceberg would give it, and nothing of the original's.
 */
final class S3Copy {
  private static final String CONTENT_TYPE = "application/octet-stream";
  private static final long MAX_SINGLE_BYTES = 5L << 30;
  private static final int MAX_PARTS = 10_000;

  private final S3File from;
  private final S3File to;
  private final HeadObjectResponse original;

  private record S3File(S3Client client, String bucket, String key, S3FileIOProperties settings) {
    /** Only the file knows its client, if a ResolvingFileIO made it. */
    static S3File of(Object file) throws ReflectiveOperationException {
      Object uri = call(file, "uri");
      return new S3File(
          (S3Client) call(file, "client"),
          (String) call(uri, "bucket"),
          (String) call(uri, "key"),
          (S3FileIOProperties) call(file, "s3FileIOProperties"));
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
      return MethodUtils.invokeMethod(target, /* forceAccess= */ true, method);
    }

    HeadObjectResponse headBy(S3Client asker) {
      return asker.headObject(request -> request.bucket(bucket).key(key));
    }

    String encryptionType() {
      return settings.sseType().toLowerCase(Locale.ROOT);
    }
  }

  private S3Copy(S3File from, S3File to, HeadObjectResponse original) {
    this.from = from;
    this.to = to;
    this.original = original;
  }

  /** Returns false if the files do not allow it, and throws if the server does not. */
  static boolean copy(InputFile input, OutputFile output) throws ReflectiveOperationException {
    S3File from = S3File.of(input);
    S3File to = S3File.of(output);
    if (!Objects.equals(from.settings().endpoint(), to.settings().endpoint())
        || from.encryptionType().equals(S3FileIOProperties.SSE_TYPE_CUSTOM)
        || to.encryptionType().equals(S3FileIOProperties.SSE_TYPE_CUSTOM)) {
      return false;
    }
    HeadObjectResponse original;
    try {
      original = from.headBy(from.client());
    } catch (NoSuchKeyException e) {
      // Reading it gives the error that names the file.
      return false;
    }
    // A client factory may choose the endpoint, and two tenants may each have the bucket's name.
    HeadObjectResponse seen = from.headBy(to.client());
    if (original.eTag() == null
        || !original.eTag().equals(seen.eTag())
        || !original.contentLength().equals(seen.contentLength())
        || !Objects.equals(original.lastModified(), seen.lastModified())) {
      throw new IllegalStateException("The target's client finds another object under that name");
    }
    new S3Copy(from, to, original).run();
    return true;
  }

  /** Cuts the file where Iceberg's upload would. */
  private void run() {
    S3FileIOProperties settings = to.settings();
    long bytes = original.contentLength();
    double threshold = settings.multiPartSize() * settings.multipartThresholdFactor();
    if (bytes <= Math.min(threshold, (double) MAX_SINGLE_BYTES)) {
      copyWhole();
    } else {
      copyInParts(Math.max(settings.multiPartSize(), bytes / MAX_PARTS + 1));
    }
  }

  private void copyWhole() {
    CopyObjectRequest.Builder request =
        CopyObjectRequest.builder()
            .sourceBucket(from.bucket())
            .sourceKey(from.key())
            .copySourceIfMatch(original.eTag())
            .destinationBucket(to.bucket())
            .destinationKey(to.key())
            .metadataDirective(MetadataDirective.REPLACE)
            .contentType(CONTENT_TYPE)
            .taggingDirective(TaggingDirective.REPLACE)
            .acl(to.settings().acl())
            .storageClass(to.settings().writeStorageClass())
            .serverSideEncryption(encryption())
            .ssekmsKeyId(kmsKey());
    if (hasTags()) {
      request.tagging(tags());
    }
    to.client().copyObject(request.build());
  }

  private void copyInParts(long partBytes) {
    CreateMultipartUploadRequest.Builder start =
        CreateMultipartUploadRequest.builder()
            .bucket(to.bucket())
            .key(to.key())
            .contentType(CONTENT_TYPE)
            .acl(to.settings().acl())
            .storageClass(to.settings().writeStorageClass())
            .serverSideEncryption(encryption())
            .ssekmsKeyId(kmsKey());
    if (hasTags()) {
      start.tagging(tags());
    }
    String upload = to.client().createMultipartUpload(start.build()).uploadId();
    try {
      int count = (int) ((original.contentLength() - 1) / partBytes + 1);
      List<CompletedPart> parts =
          TableFiles.mapInParallel(
              IntStream.rangeClosed(1, count).boxed().toList(),
              number -> copyPart(upload, number, partBytes));
      to.client()
          .completeMultipartUpload(
              request ->
                  request
                      .bucket(to.bucket())
                      .key(to.key())
                      .uploadId(upload)
                      .multipartUpload(all -> all.parts(parts)));
    } catch (RuntimeException e) {
      to.client()
          .abortMultipartUpload(
              request -> request.bucket(to.bucket()).key(to.key()).uploadId(upload));
      throw e;
    }
  }

  private CompletedPart copyPart(String upload, int number, long partBytes) {
    long end = Math.min(number * partBytes, original.contentLength());
    UploadPartCopyRequest request =
        UploadPartCopyRequest.builder()
            .sourceBucket(from.bucket())
            .sourceKey(from.key())
            .copySourceIfMatch(original.eTag())
            .copySourceRange("bytes=" + (number - 1) * partBytes + "-" + (end - 1))
            .destinationBucket(to.bucket())
            .destinationKey(to.key())
            .uploadId(upload)
            .partNumber(number)
            .build();
    String eTag = to.client().uploadPartCopy(request).copyPartResult().eTag();
    return CompletedPart.builder().partNumber(number).eTag(eTag).build();
  }

  private boolean hasTags() {
    return !to.settings().writeTags().isEmpty();
  }

  private Tagging tags() {
    return Tagging.builder().tagSet(to.settings().writeTags()).build();
  }

  private @Nullable String encryption() {
    return switch (to.encryptionType()) {
      case S3FileIOProperties.SSE_TYPE_NONE -> null;
      case S3FileIOProperties.SSE_TYPE_S3 -> "AES256";
      case S3FileIOProperties.SSE_TYPE_KMS -> "aws:kms";
      case S3FileIOProperties.DSSE_TYPE_KMS -> "aws:kms:dsse";
      default -> throw new IllegalStateException("Unknown encryption " + to.encryptionType());
    };
  }

  private @Nullable String kmsKey() {
    return to.encryptionType().endsWith(S3FileIOProperties.SSE_TYPE_KMS)
        ? to.settings().sseKey()
        : null;
  }
}
