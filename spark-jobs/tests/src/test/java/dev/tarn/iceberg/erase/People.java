package dev.tarn.iceberg.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.StoredBytes;
import dev.tarn.samples.TableWriter;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** The person that the tests erase. */
final class People {
  /** It sorts before every other name and is short, so it is the lower bound of its file. */
  static final String ALICE = "alice-q7";

  private People() {}

  /** Commits one file with the ids 3, which is Alice's, and 4. */
  static Source withAlice(Source source) {
    TableWriter writer = new TableWriter(source.table());
    writer.append(List.of(writer.row(3L, ALICE), writer.row(4L, "v4")));
    return source;
  }

  /** Also checks that each table still has its files, and that the search finds what stays. */
  static void assertGone(Table... tables) {
    assertThat(StoredBytes.holding(ALICE, tables)).isEmpty();
    assertThat(StoredBytes.holding("v4", tables)).isNotEmpty();
    Stream.of(tables).forEach(Contents::assertWhole);
  }
}
