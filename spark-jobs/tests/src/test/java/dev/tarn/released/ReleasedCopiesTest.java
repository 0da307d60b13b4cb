package dev.tarn.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The side snapshots and copies that format 1 put in a source go once nothing needs them. */
class ReleasedCopiesTest {
  private static final String SIDE_SNAPSHOT = "tarn.side-snapshot-pin";
  private static final List<String> AFTER_THE_DELETE =
      List.of("0 old", "3 old", "5 new", "6 old", "8 old", "9 new");

  private final ReleasedPair pair = new ReleasedPair("right_register");
  private List<Path> copies;
  private List<Path> sourcesOwn;

  @BeforeEach
  void unpack() throws Exception {
    ReleasedPair.unpackAll();
    List<Path> written = pair.sourceFiles();
    copies = pair.listedByAnySnapshot().stream().filter(file -> !written.contains(file)).toList();
    sourcesOwn = pair.onDisk("/data").stream().filter(file -> !copies.contains(file)).toList();
    assertThat(pair.onDisk("/data")).containsAll(copies);
    assertThat(copies).hasSize(4);
    assertThat(sideSnapshots()).hasSize(3);
    assertThat(rewriteTags()).hasSize(3);
  }

  @Test
  void aSyncAfterAChangeListsNoCopyInTheSourcesFolder() throws Exception {
    pair.sync();
    deleteFromACleanFile();
    List<Path> before = pair.onDisk("/data");

    pair.sync();

    assertThat(pair.rows()).isEqualTo(AFTER_THE_DELETE);
    assertThat(pair.listed()).doesNotContainAnyElementsOf(copies);
    assertThat(pair.onDisk("/data")).isEqualTo(before);
  }

  @Test
  void trimmingFreesAllButWhatATaggedSnapshotListsAndThatGoesWithTheTag() throws Exception {
    long tagged = pair.cow().snapshot("audit").snapshotId();
    List<Path> taggedCopies = pair.listedAt(tagged).stream().filter(copies::contains).toList();
    pair.sync();
    deleteFromACleanFile();
    pair.sync();

    pair.syncAndTrim();

    assertThat(copiesLeft()).hasSize(1).isEqualTo(taggedCopies);
    assertThat(sideSnapshots()).hasSize(1);
    assertThat(rewriteTags()).hasSize(1);
    assertThat(pair.rowsAt(tagged))
        .containsExactly("0 old", "2 old", "3 old", "4 old", "5 old", "6 old", "7 old", "8 old");

    pair.cow().manageSnapshots().removeTag("audit").commit();
    pair.syncAndTrim();

    assertNothingOfFormat1IsLeft();
    assertThat(pair.rows()).isEqualTo(AFTER_THE_DELETE);
    assertThat(pair.sourceRows()).isEqualTo(AFTER_THE_DELETE);
  }

  @Test
  void aSideSnapshotThatTheOwnerMadeCurrentKeepsItsFiles() throws Exception {
    String pin = pair.cow().currentSnapshot().summary().get("tarn.pins");
    long side = pair.source().refs().get(pin).snapshotId();
    pair.source().manageSnapshots().setCurrentSnapshot(side).commit();
    List<String> rows = pair.sourceRows();

    pair.syncAndTrim();
    pair.drop();

    assertThat(pair.sourceRows()).isNotEmpty().isEqualTo(rows);
  }

  @Test
  void anErasureIsBlockedByTheTagAndThenRemovesEverySideSnapshot() throws Exception {
    List<String> rows = pair.rows();
    assertThat(pair.erase().blockersOf("right_register_cow")).containsExactly("TAG audit");

    pair.cow().manageSnapshots().removeTag("audit").commit();
    assertThat(pair.erase().outcome().failure()).isNull();

    assertThat(copiesLeft()).isEmpty();
    assertThat(sideSnapshots()).isEmpty();
    assertThat(pair.onDisk("/data")).containsExactlyInAnyOrderElementsOf(pair.sourceFiles());
    assertThat(pair.rows()).isEqualTo(rows).isEqualTo(pair.sourceRows());
  }

  @Test
  void anErasureRemovesADeletedRowThatTheFirstReleaseWronglyKept() throws Exception {
    ReleasedPair wrong = new ReleasedPair("uuid_cdc_delete");
    List<Path> before = wrong.onDisk("_cow/data");

    assertThat(wrong.erase().outcome().failure()).isNull();

    assertThat(wrong.rows()).hasSize(1).isEqualTo(wrong.sourceRows());
    assertThat(wrong.onDisk("_cow/data")).isNotEmpty().doesNotContainAnyElementsOf(before);
  }

  @Test
  void aDropFreesEverything() throws Exception {
    assertThat(pair.drop().status()).isEqualTo(SyncStatus.DROPPED);

    assertNothingOfFormat1IsLeft();
    assertThat(pair.source().refs()).containsOnlyKeys("main");
    assertThat(pair.onDisk("_cow")).isEmpty();
    assertThat(pair.sourceRows())
        .containsExactly("0 old", "3 old", "5 new", "6 old", "7 old", "8 old", "9 new");
  }

  @Test
  void aDropOfACdcTableDeletesItsFilesAndNoneOfTheSource() throws Exception {
    ReleasedPair cdc = new ReleasedPair("right_cdc");
    List<Path> before = cdc.onDisk("");

    assertThat(cdc.drop().status()).isEqualTo(SyncStatus.DROPPED);

    assertThat(cdc.onDisk("_cow")).isEmpty();
    assertThat(cdc.onDisk("")).isEqualTo(before);
  }

  private void deleteFromACleanFile() {
    new TableWriter(pair.source()).deleteByKey("id", List.of(7L));
  }

  private void assertNothingOfFormat1IsLeft() throws IOException {
    assertThat(copiesLeft()).isEmpty();
    assertThat(sideSnapshots()).isEmpty();
    assertThat(rewriteTags()).isEmpty();
    assertThat(pair.onDisk("/data")).containsAll(sourcesOwn);
  }

  private List<Path> copiesLeft() throws IOException {
    return pair.onDisk("/data").stream().filter(copies::contains).toList();
  }

  private List<String> sideSnapshots() {
    return StreamSupport.stream(pair.source().snapshots().spliterator(), false)
        .map(snapshot -> snapshot.summary().getOrDefault(SIDE_SNAPSHOT, ""))
        .filter(tag -> tag.endsWith("-rewrite"))
        .toList();
  }

  private List<String> rewriteTags() {
    return pair.source().refs().keySet().stream().filter(tag -> tag.endsWith("-rewrite")).toList();
  }
}
