package dev.tarn.iceberg.table.catalog;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.PLANNED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Gate.Reply;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.RestCatalogServer;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Catalogs that lack something, played by a gate in front of Iceberg's own REST handlers. */
class RealCatalogsTest {
  private static final Pattern SEQUENCE = Pattern.compile("\"sequence-number\":(\\d+)");

  private final Lake lake = new Lake(TestCatalog.REST);

  /** As S3 Tables is documented to behave, and with no tags either. */
  @ParameterizedTest
  @EnumSource(names = {"MIRROR", "CDC"})
  void aMirrorNeedsNoStagingNoTagsAndNoCredentialsBeyondItsOwnTable(Method method) {
    Source source = withGapsInItsIds(new Lake(TestCatalog.VENDING));
    String metadata = Contents.metadataFile(source.table());
    Gate strict =
        (request, server) ->
            request.body().contains("\"tag\"")
                    || request.uri().contains("purgeRequested=false")
                    || (request.method().equals("DELETE") && !request.uri().contains("purge"))
                ? Reply.error(400, "BadRequestException", "Not supported")
                : Gate.NO_STAGING.answer(request, server);

    source
        .lake()
        .behind(
            strict,
            () -> {
              assertThat(source.trySync(method, "--dry_run").status()).isEqualTo(PLANNED);
              assertThat(source.lake().catalog.tableExists(source.lake().identifier("t_cow")))
                  .isFalse();
              assertThat(source.sync(method, "--verify").message()).isNull();
              assertThat(Contents.metadataFile(source.table())).isEqualTo(metadata);
              source.deleteByKey(2).sync(method, "--retain=0s", "--verify");
              assertThat(source.sync(method).status()).isEqualTo(UP_TO_DATE);
              Table cow = source.cow();
              assertThat(source.lake().drop("t_cow").failure()).isNull();
              assertThat(Contents.onDisk(cow)).isEmpty();
              return null;
            });
    assertThat(Contents.rows(source.table())).hasSize(8);
  }

  @Test
  void aCatalogThatKeepsItsOwnFieldIdsIsRefusedBeforeAFileIsCopied() {
    Source source = withGapsInItsIds(lake);
    Gate renumbering =
        (request, server) ->
            request.isCommit()
                ? Reply.error(400, "BadRequestException", "Field ids are the catalog's")
                : Gate.NO_STAGING.answer(request, server);

    assertThat(lake.behind(renumbering, () -> source.trySync(MIRROR)).errorCode())
        .isEqualTo("UNSUPPORTED_CATALOG");
    assertThat(Contents.onDisk(source.cow()))
        .allMatch(file -> file.toString().endsWith(".metadata.json"));
    source.sync(MIRROR);
  }

  enum Lack {
    STAGING("UNSUPPORTED_CATALOG"),
    TAGS_BY_400("UNSUPPORTED_CATALOG"),
    TAGS_BY_409("UNSUPPORTED_CATALOG"),
    TAGS_BY_501("UNSUPPORTED_CATALOG"),
    TAGS_BY_403("ACCESS_DENIED"),
    SHARED_CREDENTIALS("FILES_UNREADABLE");

    final String code;

    Lack(String code) {
      this.code = code;
    }
  }

  @ParameterizedTest
  @EnumSource
  void whereRegisterCannotWorkItWritesNothingAndNamesMirrorWhichDoes(Lack lack) {
    Lake limited = lack == Lack.SHARED_CREDENTIALS ? new Lake(TestCatalog.VENDING) : lake;
    Source source = limited.create("t").append(0, 5).append(5, 9).deleteByPosition(1);
    List<Path> files = Contents.onDisk(source.table());
    AtomicInteger commits = new AtomicInteger();
    Gate gate =
        (request, server) -> {
          commits.addAndGet(request.isCommit() ? 1 : 0);
          if (lack.name().startsWith("TAGS") && request.body().contains("\"tag\"")) {
            return Reply.error(
                Integer.parseInt(lack.name().substring("TAGS_BY_".length())), "Refused", "No tags");
          }
          return lack == Lack.STAGING ? Gate.NO_STAGING.answer(request, server) : server.get();
        };

    ConversionResult result = limited.behind(gate, () -> source.trySync(REGISTER));

    assertThat(result.errorCode()).as("%s", result).isEqualTo(lack.code);
    assertThat(result.message()).contains("MIRROR");
    assertThat(commits).hasValueLessThan(10);
    assertThat(Contents.onDisk(source.table())).isEqualTo(files);
    assertThat(Contents.onDisk(source.table().location() + "_cow")).isEmpty();
    limited.behind(gate, () -> source.sync(MIRROR));
  }

  @Test
  void aRenamedTableThatTarnMayNotLoadKeepsItsCopies() {
    Source source = lake.create("t").append(0, 5).deleteByPosition(1);
    source.sync();
    lake.catalog.renameTable(lake.identifier("t_cow"), lake.identifier("secret"));
    Gate gate =
        (request, server) ->
            request.uri().contains("/secret")
                ? Reply.error(403, "ForbiddenException", "No")
                : server.get();

    lake.behind(gate, () -> source.deleteByKey(2).sync());

    assertThat(Contents.rows(lake.load("secret"))).hasSize(4);
  }

  @Test
  void aWriterThatCommitsThroughAnOldServerDuringADefaultSyncSucceeds() {
    Source source = lake.create("t").append(0, 5).deleteByPosition(1);
    AtomicBoolean once = new AtomicBoolean();
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && !once.getAndSet(true)) {
            source.sync();
          }
          return asIceberg110(source).answer(request, server);
        };

    lake.behind(gate, () -> source.append(5, 6));

    assertThat(source.sync().rowCount()).isEqualTo(5);
  }

  @Test
  void aCompactionThatLosesItsSequenceNumberOnAnOldServerTriesAgain() {
    Source source = lake.create("t").append(0, 5).deleteByPosition(1);
    AtomicBoolean once = new AtomicBoolean();
    Gate gate =
        (request, server) -> {
          if (request.body().contains("add-snapshot") && !once.getAndSet(true)) {
            source.append(5, 6);
          }
          return asIceberg110(source).answer(request, server);
        };

    assertThat(lake.behind(gate, () -> source.trySync(REGISTER, "--compact_source")).rowCount())
        .isEqualTo(4);
    assertThat(Contents.unlisted(source.table())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aThrottledCallIsRepeatedAfterRetryAfterBeyondTheClientsOwnRetries(boolean whileConnecting) {
    Source source = lake.create("t").append(0, 5).deleteByPosition(1);
    List<Instant> tries = new CopyOnWriteArrayList<>();
    Gate gate =
        (request, server) -> {
          if ((whileConnecting || request.isCommit()) && tries.size() < 3) {
            tries.add(Instant.now());
            return tries.size() < 3
                ? Reply.error(429, "TooManyRequests", "Slow down")
                : server.get();
          }
          return server.get();
        };

    RestCatalogServer.behind(whileConnecting ? "" : lake.schema.toString(), gate, source::sync);

    assertThat(tries.get(1)).isAfterOrEqualTo(tries.get(0).plusSeconds(1));
    assertThat(tries.get(2)).isAfterOrEqualTo(tries.get(1).plusSeconds(1));
  }

  @Test
  void aCatalogThatKeepsThrottlingFailsTheJobForARetry() {
    lake.create("t");

    Lake.Outcome outcome =
        lake.behind(
            (request, server) -> Reply.error(429, "TooManyRequests", "Slow down"),
            () -> lake.convert(MIRROR, "--mor_table", "t"));

    assertThat(outcome.of("t").errorCode()).isEqualTo("UNAVAILABLE");
    assertThat(outcome.failure().error().retryable()).isTrue();
  }

  /** Such a server calls a stale sequence number a bad request, where the branch has not moved. */
  private static Gate asIceberg110(Source source) {
    return (request, server) -> {
      Matcher sequence = SEQUENCE.matcher(request.body());
      boolean stale =
          request.uri().endsWith("/t")
              && sequence.find()
              && Long.parseLong(sequence.group(1))
                  <= ((HasTableOperations) source.table())
                      .operations()
                      .current()
                      .lastSequenceNumber();
      return stale
          ? Reply.error(400, "ValidationException", "The sequence number is too old")
          : server.get();
    };
  }

  private static Source withGapsInItsIds(Lake lake) {
    Source source = lake.create("t");
    source.table().updateSchema().deleteColumn("name").commit();
    source.table().updateSchema().addColumn("name", Types.StringType.get()).commit();
    source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    return source.append(0, 5).append(5, 10).deleteByPosition(1);
  }
}
