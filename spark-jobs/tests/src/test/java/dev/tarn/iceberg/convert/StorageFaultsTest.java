package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.testing.QuickLocalFileSystem.failingDeletes;
import static dev.tarn.testing.QuickLocalFileSystem.failingReads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.IndexFiles;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** An outage is not damage, a missing file is no outage, and a delete that fails is told. */
class StorageFaultsTest {
  private final RuntimeException expired = answer(400, "ExpiredToken");
  private final RuntimeException denied = answer(403, "AccessDenied");
  private final Lake lake = new Lake();

  @Test
  void aCopyOrALedgerThatCannotBeReachedIsNotMadeAgain() {
    Source source = lake.create("t").append(0, 3).append(3, 6);
    source.sync(MIRROR, "--merge_small_files");
    source.append(6, 9).sync(MIRROR, "--merge_small_files=false");
    source.deleteByKey(1);

    for (String files : List.of("/data/.*", "/metadata/.*ledger.*")) {
      ConversionResult result =
          failingReads(inCow(source, files), expired, () -> source.inNewDriver().trySync(MIRROR));
      assertThat(result.errorCode()).as("%s", result).isEqualTo("UNAVAILABLE");
    }

    assertThat(source.sync(MIRROR).filesReused()).isOne();
  }

  @Test
  void norIsAKeyIndex() {
    Source source = lake.indexingEveryKey().create("t").append(0, 50).deleteByKey(1);
    source.sync("--deletes=VECTORS", "--rewrite_above=1");
    List<Path> index = new IndexFiles(source.cow()).all();

    source.deleteByKey(2);
    failingReads(inCow(source, ".*-keys.bin"), expired, source::sync);

    assertThat(new IndexFiles(source.cow()).all()).isNotEmpty().isEqualTo(index);
  }

  @Test
  void aCopyThatVerifyFindsMissingIsMadeAgain() {
    Source source = lake.create("t").append(0, 3);
    source.sync(MIRROR);
    source.cow().io().deleteFile(Contents.locations(source.cow()).get(0));

    assertThat(source.trySync(MIRROR, "--verify").errorCode()).isEqualTo("VERIFY_FAILED");
    source.sync(MIRROR);

    assertThat(Contents.ids(source.cow())).containsExactly(0L, 1L, 2L);
  }

  @ParameterizedTest
  @EnumSource(names = {"MIRROR", "REGISTER"})
  void aFileThatIsGoneForGoodIsNamedAndTheJobIsNotRetried(Method method) {
    Source source = lake.create("t").append(0, 3);
    String file = Contents.locations(source.table()).get(0);
    source.table().io().deleteFile(file);

    Lake.Outcome outcome = lake.convert(method, "--mor_table", "t");

    assertThat(outcome.of("t").errorCode()).isEqualTo("FILE_MISSING");
    assertThat(outcome.of("t").message()).contains(file);
    assertThat(outcome.failure().error().retryable()).isFalse();
  }

  @Test
  void filesThatTheStorageKeptAreToldAndDeletedLater() {
    Source source = lake.create("t").append(0, 3);
    source.sync(MIRROR, "--retain_count=1");
    source.deleteByKey(2).sync(MIRROR);
    String data = inCow(source, "/data/.*");

    assertThat(failingDeletes(data, denied, () -> source.deleteByKey(1).sync(MIRROR)).message())
        .contains("could not be deleted");
    source.append(3, 6).sync(MIRROR);
    assertThat(Contents.unlisted(source.cow())).isEmpty();

    String folder = source.cow().location();
    assertThat(failingDeletes(data, denied, () -> lake.drop("t_cow", "t")).of("t").message())
        .contains("did not delete all its files");
    lake.drop("t_cow", "t");
    assertThat(Contents.onDisk(folder)).isEmpty();
  }

  @Test
  void anErasureFailsWithTheAnswerToADelete() {
    Lake small = new Lake(TestCatalog.SMALL_JDBC);
    Source source = small.create("t").append(0, 3).deleteByKey(1);
    String data = ".*/" + small.schema + "/t/data/.*";

    ErasureResult result =
        failingDeletes(data, denied, () -> new Erasure(source).attempt()).of("t");

    assertThat(result.errorCode()).isEqualTo("ACCESS_DENIED");
    assertThat(result.message()).contains("did not delete");
  }

  @ParameterizedTest
  @ValueSource(ints = {419, 502, 507})
  void aCatalogsPassingAnswerIsNoMissingFeature(int status) {
    Lake rest = new Lake(TestCatalog.SMALL_REST);
    Source source = rest.create("t").append(0, 3);
    Gate failsToCreate =
        (request, server) ->
            request.method().equals("POST") && request.uri().endsWith("/tables")
                ? Gate.Reply.error(status, "Fault", "No")
                : server.get();

    ConversionResult result = rest.behind(failsToCreate, () -> source.trySync(REGISTER));

    assertThat(result.errorCode()).as("%s", result).isEqualTo("UNAVAILABLE");
    assertThat(result.message()).contains("HTTP " + status);
  }

  private String inCow(Source source, String files) {
    return ".*/" + lake.schema + "/" + source.name() + "_cow" + files;
  }

  private static RuntimeException answer(int status, String code) {
    return S3Exception.builder()
        .statusCode(status)
        .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).build())
        .build();
  }
}
