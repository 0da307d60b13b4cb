package dev.tarn.iceberg.rewrite;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.aws.s3.S3FileIOAwsClientFactory;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.services.s3.model.UploadPartCopyResponse;

/** A client that opens no connection. It finds the same object under every name. */
public final class FakeS3 implements S3Client {
  private static final String ID = "fake-s3.id";
  private static final Map<String, FakeS3> BY_ID = new ConcurrentHashMap<>();

  private final String eTag;
  private final long bytes;
  private final Queue<Object> requests = new ConcurrentLinkedQueue<>();
  private boolean refuses;

  /** Iceberg loads this by its name. */
  public static final class Factory implements S3FileIOAwsClientFactory {
    private String id;

    @Override
    public void initialize(Map<String, String> properties) {
      id = properties.get(ID);
    }

    @Override
    public S3Client s3() {
      return BY_ID.get(id);
    }

    @Override
    public S3AsyncClient s3Async() {
      throw new UnsupportedOperationException();
    }
  }

  FakeS3(String eTag, long bytes) {
    this.eTag = eTag;
    this.bytes = bytes;
  }

  FakeS3 refusingCopies() {
    refuses = true;
    return this;
  }

  /** Returns the properties of a FileIO that has this client. */
  Map<String, String> with(Map<String, String> settings) {
    String id = UUID.randomUUID().toString();
    BY_ID.put(id, this);
    Map<String, String> all = new HashMap<>();
    all.put(ID, id);
    all.put("s3.client-factory-impl", Factory.class.getName());
    all.put("s3.endpoint", "http://127.0.0.1:1");
    all.put("client.region", "us-east-1");
    all.put("s3.access-key-id", "test-key");
    all.put("s3.secret-access-key", "test-secret");
    all.putAll(settings);
    return all;
  }

  <T> List<T> sent(Class<T> kind) {
    return requests.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  @Override
  public HeadObjectResponse headObject(HeadObjectRequest request) {
    requests.add(request);
    return HeadObjectResponse.builder().eTag(eTag).contentLength(bytes).build();
  }

  @Override
  public CopyObjectResponse copyObject(CopyObjectRequest request) {
    takeCopy(request);
    return CopyObjectResponse.builder().build();
  }

  @Override
  public CreateMultipartUploadResponse createMultipartUpload(CreateMultipartUploadRequest request) {
    requests.add(request);
    return CreateMultipartUploadResponse.builder().uploadId("upload").build();
  }

  @Override
  public UploadPartCopyResponse uploadPartCopy(UploadPartCopyRequest request) {
    takeCopy(request);
    return UploadPartCopyResponse.builder()
        .copyPartResult(part -> part.eTag(request.partNumber() + " " + request.copySourceRange()))
        .build();
  }

  @Override
  public CompleteMultipartUploadResponse completeMultipartUpload(
      CompleteMultipartUploadRequest request) {
    requests.add(request);
    return CompleteMultipartUploadResponse.builder().build();
  }

  @Override
  public AbortMultipartUploadResponse abortMultipartUpload(AbortMultipartUploadRequest request) {
    requests.add(request);
    return AbortMultipartUploadResponse.builder().build();
  }

  @Override
  public String serviceName() {
    return SERVICE_NAME;
  }

  @Override
  public void close() {}

  private void takeCopy(Object request) {
    requests.add(request);
    if (refuses) {
      throw S3Exception.builder().statusCode(403).message("Access Denied").build();
    }
  }
}
