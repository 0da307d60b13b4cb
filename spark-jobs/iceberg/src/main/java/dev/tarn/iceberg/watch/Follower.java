package dev.tarn.iceberg.watch;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.Refs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What one schedule wants from the polls of one {@link Source}. */
sealed interface Follower permits FollowedPair, KeptTable {

  /** Takes the result of one poll. The table is null unless that poll loaded it. */
  interface Poll {
    void found(Head head, @Nullable LoadedTable table);
  }

  TableName table();

  /** What the next poll is to look at. */
  Refs refs();

  /** Called before each poll is sent. */
  Poll begin(long began);

  void failed(String reason);

  /** Whether the name holds nothing that the service needs to hear of. */
  boolean ignores(Head found);

  /** Whether the next poll must load the table, even if it is unchanged. */
  boolean needsMetadata(Head found);

  boolean needsMergeOnRead();

  /** The time within which it must be polled twice, if it has one. */
  @Nullable Duration freshness();
}
