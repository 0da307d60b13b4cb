package dev.tarn.iceberg.convert.resume;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static dev.tarn.iceberg.convert.sync.SyncStep.PUBLISHED;
import static dev.tarn.iceberg.convert.sync.SyncStep.REWRITTEN;
import static dev.tarn.iceberg.convert.sync.SyncStep.SECURED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.trim.DeadFirstSyncs;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeptCopiesTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @ValueSource(strings = {"--deletes=REWRITE", "--deletes=VECTORS", "--exclude_columns=name"})
  void firstSyncsThatAreKilledLeaveTheirCopiesToTheNext(String option) {
    Source source = twoFiles(lake);
    source.crashAfter(MIRROR, REWRITTEN, option);
    source.append(10, 15).crashAfter(MIRROR, SECURED, option);

    ConversionResult result = source.append(15, 20).trySync(MIRROR, option, "--verify");

    assertThat(result)
        .extracting("status", "filesReused", "filesRewritten", "rowCount")
        .containsExactly(SYNCED, 3L, 1L, 19L);
    Contents.assertWhole(source.cow());
    assertThat(Contents.unlisted(source.cow())).isEmpty();
    assertThat(Contents.mayHold(source.cow(), 3)).as("by the copies' bounds").hasSize(1);
    assertThat(lake.drop("t_cow").of("t").leftovers()).isEmpty();
    assertThat(inCowFolder(source)).isEmpty();
  }

  @Test
  void soDoesOneWhoseCatalogMadeTheTableEmpty() {
    Lake rest = new Lake(TestCatalog.REST);
    Source source = twoFiles(rest);

    ConversionResult result =
        rest.behind(
            Gate.NO_STAGING,
            () -> {
              source.crashAfter(MIRROR, REWRITTEN);
              return source.sync(MIRROR);
            });

    assertThat(result).extracting("filesReused", "bytesWritten").containsExactly(2L, 0L);
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void aCopyOfOtherRowsOrColumnsIsNotTakenAndGoes() {
    Source source = twoFiles(lake);
    source.crashAfter(MIRROR, REWRITTEN);
    source.crashAfter(MIRROR, REWRITTEN, "--exclude_columns=name");

    ConversionResult result = source.deleteByKey(2).trySync(MIRROR, "--exclude_columns=name");

    assertThat(result).extracting("filesReused", "filesRewritten").containsExactly(1L, 1L);
    assertThat(Contents.rows(source.cow())).containsExactly("0", "3", "4", "5", "6", "7", "8", "9");
    assertThat(source.trySync(MIRROR, "--verify").status()).isEqualTo(UP_TO_DATE);
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void aShortCopyIsMadeAgainAndADamagedOneFailsOnlyOneSync() throws IOException {
    Source source = twoFiles(lake);
    source.crashAfter(MIRROR, REWRITTEN);
    List<Path> copies = copiesOf(source);
    Files.write(copies.get(0), new byte[1]);
    Files.write(copies.get(1), new byte[(int) Files.size(copies.get(1))]);

    assertThat(source.trySync(MIRROR).errorCode()).isEqualTo("FILES_UNREADABLE");

    assertThat(source.sync(MIRROR).filesRewritten()).isEqualTo(2);
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void aZombieSparesTheCopiesThatAnotherSyncPublished() {
    Source source = twoFiles(lake);

    ConversionResult woken =
        source.syncAround(
            MIRROR, SECURED, () -> assertThat(source.sync(MIRROR).filesReused()).isEqualTo(2));

    assertThat(woken.status()).as("%s", woken).isEqualTo(UP_TO_DATE);
    source.assertCowMatches();
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void aZombieSharesNoFileWithATableThatTookItsCopiesAndWasRenamed() {
    Source source = twoFiles(lake);

    source.syncAround(
        MIRROR,
        SECURED,
        () -> {
          source.crashAfter(MIRROR, PUBLISHED);
          lake.catalog.renameTable(lake.identifier("t_cow"), lake.identifier("old"));
        });

    source.assertCowMatches();
    lake.drop("t_cow");
    assertThat(Contents.rows(lake.load("old"))).hasSize(9);
  }

  @Test
  void aSyncStartsAgainIfTheOneWhoseCopiesItTookFailsAndDeletesThem() {
    Source source = twoFiles(lake);
    CompletableFuture<Void> taken = new CompletableFuture<>();
    CompletableFuture<Void> deleted = new CompletableFuture<>();
    CompletableFuture<ConversionResult> second = new CompletableFuture<>();
    Runnable waitForDeletion =
        () -> {
          taken.complete(null);
          deleted.join();
        };

    source.syncAround(
        MIRROR,
        SECURED,
        () -> {
          second.completeAsync(
              () -> source.syncAround(MIRROR, SECURED, waitForDeletion),
              sync -> new Thread(sync).start());
          CompletableFuture.anyOf(taken, second).join();
          throw ErrorCode.ACCESS_DENIED.because("it was refused.");
        });
    deleted.complete(null);

    assertThat(second.join()).extracting("status", "filesRewritten").containsExactly(SYNCED, 2L);
    source.assertCowMatches();
  }

  @Test
  void aSyncThatStartsAgainAfterAnExpiryCopiesOnlyWhatChanged() {
    Source source = lake.create("t").append(0, 5).append(5, 10).append(10, 15);
    Runnable maintain =
        () -> {
          DataFile last = Contents.mayHold(source.table(), 10).get(0).file();
          source.table().newDelete().deleteFile(last).commit();
          source.append(15, 20).expire();
        };

    assertThat(source.syncAround(MIRROR, REWRITTEN, maintain, "--verify"))
        .extracting("status", "filesReused", "filesRewritten")
        .containsExactly(SYNCED, 2L, 1L);
    source.assertCowMatches();
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void aLastingFailureLeavesNothingAndAPassingOneLeavesCopiesThatADropDeletes() {
    Source source = twoFiles(lake);

    failOnce(source, ErrorCode.ACCESS_DENIED);
    assertThat(inCowFolder(source)).isEmpty();

    assertThat(failOnce(source, ErrorCode.UNAVAILABLE).message()).contains("stay in");
    assertThat(copiesOf(source)).hasSize(2);
    assertThat(lake.drop("t_cow", "t").of("t").status()).isEqualTo(DROPPED);
    assertThat(inCowFolder(source)).isEmpty();
  }

  @Test
  void anErasureDeletesThemWhetherOrNotATableTookThemAndWasDropped() {
    Lake small = new Lake(TestCatalog.SMALL_JDBC);
    Source source = twoFiles(small);
    source.crashAfter(MIRROR, REWRITTEN);
    new Erasure(source).run();
    assertThat(inCowFolder(source)).isEmpty();

    source.crashAfter(MIRROR, REWRITTEN);
    source.sync(MIRROR);
    // This takes the notes too.
    new Source(small, "t_cow").removeOrphans();
    source.append(10, 11).sync(MIRROR);
    small.catalog.dropTable(small.identifier("t_cow"), false);
    new Erasure(source).run();
    assertThat(copiesOf(source)).isEmpty();
  }

  @Test
  void aSyncThatAlwaysFailsOnAChangingTableDoesNotPileUpCopies() {
    Source source = lake.create("t").append(0, 9);

    for (int id = 0; id < 4; id++) {
      failOnce(source.deleteByKey(id), ErrorCode.UNEXPECTED);
    }

    assertThat(copiesOf(source)).hasSizeBetween(1, 2);
  }

  @Test
  void norDoesOneThatIsAlwaysKilled() {
    Source source = lake.create("t").append(0, 9);

    for (int id = 0; id < 3; id++) {
      source.deleteByKey(id).crashAfter(MIRROR, REWRITTEN);
    }

    assertThat(copiesOf(source)).hasSize(1);
  }

  @Test
  void aLiveSyncWhoseCopiesWereDeletedAsUselessStartsAgainAndSparesTheOthers() {
    Source source = twoFiles(lake);
    List<Path> ofOther = new ArrayList<>();
    AtomicInteger attempts = new AtomicInteger();

    source.syncInSteps(
        MIRROR,
        step -> {
          if (step == SECURED && attempts.incrementAndGet() == 1) {
            source.crashAfter(MIRROR, REWRITTEN, "--exclude_columns=name");
            ofOther.addAll(copiesOf(source));
          } else if (step == SECURED) {
            assertThat(copiesOf(source)).containsAll(ofOther);
          }
        });

    assertThat(ofOther).hasSize(2);
    assertThat(attempts).hasValue(2);
    source.assertCowMatches();
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aSyncThatIsKilledInACowLocationIsSweptByTheNext(Method method, @TempDir Path elsewhere) {
    Source source = twoFiles(lake);
    source.crashAfter(method, SECURED, "--cow_location=file:" + elsewhere);

    source.sync(method, "--cow_location=file:" + elsewhere);

    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void aSyncWhoseNoteIsTakenKeepsNothing() {
    Source source = twoFiles(lake);

    source.syncAround(
        MIRROR,
        SECURED,
        () -> {
          inCowFolder(source).stream()
              .filter(file -> file.getParent().endsWith("tarn-notes"))
              .forEach(note -> assertThat(note.toFile().delete()).isTrue());
          throw ErrorCode.UNEXPECTED.because("it was cancelled.");
        });

    assertThat(inCowFolder(source)).isEmpty();
  }

  @Test
  void nothingStaysInACowLocationOrInTheFolderThatItReplaces(@TempDir Path elsewhere) {
    Source source = twoFiles(lake);
    String location = "--cow_location=" + elsewhere;
    failOnce(source, ErrorCode.UNAVAILABLE);

    failOnce(source, ErrorCode.UNAVAILABLE, location);
    assertThat(Contents.onDisk(elsewhere.toString())).isEmpty();
    assertThat(copiesOf(source)).hasSize(2);

    source.sync(MIRROR, location);
    assertThat(inCowFolder(source)).isEmpty();
  }

  @Test
  void closingFindsASyncThatHasPassedItsClaimSinceTheNotesWereRead() {
    Source source = twoFiles(lake);
    source.crashAfter(MIRROR, REWRITTEN);
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      TableName name = lake.name("t_cow");
      TableFolder read = TableFolder.defaultsOf(catalogs.get(name.catalog()), name).get(0);

      source.crashAfter(MIRROR, PUBLISHED);

      assertThat(DeadFirstSyncs.close(read)).isNull();
    }
    Contents.assertWhole(source.cow());
  }

  /** One file is copied by byte, and the other has lost a row. */
  private static Source twoFiles(Lake lake) {
    return lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
  }

  private static ConversionResult failOnce(Source source, ErrorCode code, String... flags) {
    return source.syncAround(
        MIRROR,
        SECURED,
        () -> {
          throw code.because("it was refused.");
        },
        flags);
  }

  private static List<Path> inCowFolder(Source source) {
    return Contents.onDisk(source.table().location() + "_cow");
  }

  private static List<Path> copiesOf(Source source) {
    return inCowFolder(source).stream()
        .filter(file -> file.toString().endsWith(".parquet"))
        .toList();
  }
}
