package dev.tarn.iceberg.deletes.index;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.IndexFiles;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.iceberg.testing.Upkeep;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A run reads keys before an erasure, writes their index after it, and is killed. The tests get
 * there by putting back the files that the run had written when it came to commit.
 */
class LateSegmentTest {
  private final Source source =
      new Lake(TestCatalog.SMALL_REST)
          .indexingEveryKey()
          .create("t", "write.target-file-size-bytes", "100");
  private final Map<Path, byte[]> late = new HashMap<>();

  /** The bounds of each file hold every key that the tests delete. */
  @BeforeEach
  void tenFiles() {
    TableWriter writer = new TableWriter(source.table());
    for (long file = 0; file < 10; file++) {
      LongStream ids = LongStream.iterate(file, id -> id + 10).limit(20);
      writer.append(ids.mapToObj(id -> writer.row(id, "v" + id)).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theNextUpkeepDeletesThatOfAnUpkeep(boolean hasWork) throws IOException {
    Upkeep upkeep = new Upkeep(source, Deletes.POSITIONS);
    source.deleteByKey(100);
    upkeep.runOvertaken(1, () -> remember(source.table()));
    eraseAndWriteLate();
    if (hasWork) {
      source.deleteByKey(101);
    }

    upkeep.run();

    assertThat(new IndexFiles(source.table()).all()).doesNotContainAnyElementsOf(late.keySet());
  }

  @Test
  void theNextSyncThatUsesTheIndexDeletesThatOfASync() throws IOException {
    source.sync(MIRROR);
    source.deleteByKey(100).crashAfter(MIRROR, SyncStep.SECURED);
    remember(source.cow());
    eraseAndWriteLate();

    source.deleteByKey(101).sync(MIRROR);

    assertThat(new IndexFiles(source.cow()).all()).doesNotContainAnyElementsOf(late.keySet());
  }

  private void remember(Table table) {
    try {
      for (Path file : new IndexFiles(table).all()) {
        late.put(file, Files.readAllBytes(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void eraseAndWriteLate() throws IOException {
    assertThat(late).isNotEmpty();
    new Erasure(source).run();
    for (Map.Entry<Path, byte[]> file : late.entrySet()) {
      Files.createDirectories(file.getKey().getParent());
      Files.write(file.getKey(), file.getValue());
    }
  }
}
