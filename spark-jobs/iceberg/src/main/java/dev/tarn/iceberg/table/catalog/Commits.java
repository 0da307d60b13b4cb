package dev.tarn.iceberg.table.catalog;

import static java.util.Objects.requireNonNull;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.catalog.CommitOutcome.State;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Snapshots;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.jspecify.annotations.Nullable;

/**
 * Makes every change to a catalog. An error does not prove that a commit failed: a request that was
 * sent twice is refused the second time, and one that timed out may land later. So a commit counts
 * as failed only if the catalog refused it and the reloaded table confirms that.
 */
public record Commits(LakeCatalog catalog) {
  private static final int MAX_ATTEMPTS = 60;
  private static final int MAX_UNCONTESTED_CONFLICTS = 8;
  private static final RetryPolicy<Object> ON_CONFLICT =
      RetryPolicy.builder()
          .handle(CommitFailedException.class)
          .withMaxAttempts(MAX_ATTEMPTS)
          .withBackoff(Duration.ofMillis(10), Duration.ofSeconds(1))
          .withJitter(0.5)
          .build();

  /** Repeats an attempt on the reloaded table for as long as other writers get in between. */
  public <T> T retrying(LoadedTable table, Function<LoadedTable, T> attempt) {
    AtomicReference<LoadedTable> latest = new AtomicReference<>(table);
    AtomicInteger uncontested = new AtomicInteger();
    return Failsafe.with(ON_CONFLICT)
        .get(
            context -> {
              LoadedTable before = requireNonNull(latest.get());
              LoadedTable now = context.isFirstAttempt() ? before : catalog.reload(before);
              if (!now.hasSameMetadataAs(before)) {
                uncontested.set(0);
              } else if (uncontested.getAndIncrement() == MAX_UNCONTESTED_CONFLICTS) {
                throw rejected(table.name(), context.getLastException());
              }
              latest.set(now);
              return attempt.apply(now);
            });
  }

  /**
   * Commits a change that adds no snapshot, or throws. {@code shows} tests whether it has landed.
   */
  public void change(LoadedTable table, TableMetadata updated, Predicate<TableMetadata> shows) {
    update(table, updated, now -> shows.test(now) ? State.LANDED : State.DID_NOT_LAND)
        .requireLanded();
  }

  /** Applies a change to the table's latest properties, and returns the changed table. */
  public LoadedTable changeProperties(LoadedTable table, UnaryOperator<TableMetadata> change) {
    if (change.apply(table.metadata()).changes().isEmpty()) {
      return table;
    }
    return retrying(
        catalog.reload(table),
        current -> {
          change(
              current,
              change.apply(current.metadata()),
              now -> change.apply(now).changes().isEmpty());
          return catalog.reload(current);
        });
  }

  /** Commits a change that adds this snapshot. */
  public CommitOutcome addSnapshot(LoadedTable table, TableMetadata updated, Snapshot added) {
    return update(table, updated, now -> stateOf(added, now));
  }

  /** Creates a table that was staged. */
  public CommitOutcome create(LoadedTable staged, TableMetadata content) {
    return send(
        staged.name(),
        () -> staged.operations().commit(null, content),
        now -> staged.isSameTable(now) ? State.LANDED : State.DID_NOT_LAND,
        now -> now != null);
  }

  /** Creates an empty table with these properties, or finds that another run just did. */
  CommitOutcome createEmpty(TableName name, Catalog.TableBuilder table) {
    return send(
        name, table::create, now -> now == null ? State.DID_NOT_LAND : State.LANDED, now -> false);
  }

  /** Drops the table. A purge also deletes every file that it lists. */
  public CommitOutcome drop(LoadedTable table, boolean purge) {
    return send(
        table.name(),
        () -> catalog.drop(table.name(), purge),
        now -> table.isSameTable(now) ? State.DID_NOT_LAND : State.LANDED,
        now -> false);
  }

  private CommitOutcome update(
      LoadedTable table, TableMetadata updated, Function<TableMetadata, State> fate) {
    if (updated.changes().isEmpty()) {
      return CommitOutcome.LANDED;
    }
    return send(
        table.name(),
        () -> {
          refreshIfOnHadoop(table);
          table.operations().commit(table.metadata(), updated);
        },
        // A table that is no longer under its name may have been renamed, with the commit in it.
        now -> now != null && table.isSameTable(now) ? fate.apply(now.metadata()) : State.UNKNOWN,
        now -> now != null && !now.hasSameMetadataAs(table));
  }

  /** A snapshot may have landed and been trimmed since, with its files listed by its successors. */
  private static State stateOf(Snapshot added, TableMetadata now) {
    long id = added.snapshotId();
    if (now.snapshots().stream()
        .anyMatch(other -> other.snapshotId() == id || Objects.equals(other.parentId(), id))) {
      return State.LANDED;
    }
    boolean placeIsTaken =
        now.snapshots().stream()
            .anyMatch(
                other ->
                    areRivals(other, added) || other.sequenceNumber() == added.sequenceNumber());
    return placeIsTaken || now.lastSequenceNumber() < added.sequenceNumber()
        ? State.DID_NOT_LAND
        : State.UNKNOWN;
  }

  /**
   * Whether only one of the two can have landed. A tag's snapshot shares its parent with others.
   */
  private static boolean areRivals(Snapshot one, Snapshot other) {
    return Objects.equals(one.parentId(), other.parentId())
        && !Snapshots.isForTag(one)
        && !Snapshots.isForTag(other);
  }

  private CommitOutcome send(
      TableName name,
      Runnable request,
      Function<@Nullable LoadedTable, State> evidence,
      Predicate<@Nullable LoadedTable> hasMoved) {
    try {
      return CatalogRequests.retryIfThrottled(
          () -> {
            request.run();
            return CommitOutcome.LANDED;
          });
    } catch (RuntimeException failure) {
      LoadedTable now;
      try {
        now = catalog.find(name);
      } catch (RuntimeException unreadable) {
        failure.addSuppressed(unreadable);
        return unknown(name, failure);
      }
      return switch (evidence.apply(now)) {
        case LANDED -> CommitOutcome.LANDED;
        case UNKNOWN -> unknown(name, failure);
        case DID_NOT_LAND ->
            CatalogRequests.isRefusal(failure)
                ? refused(name, failure, hasMoved.test(now))
                : unknown(name, failure);
      };
    }
  }

  // Before Iceberg 1.11, a REST server answers 400 to a snapshot whose sequence number was taken.
  private static CommitOutcome refused(TableName name, RuntimeException failure, boolean hasMoved) {
    if (!CatalogRequests.isRejection(failure)) {
      return new CommitOutcome(State.DID_NOT_LAND, failure);
    }
    return new CommitOutcome(
        State.DID_NOT_LAND,
        hasMoved
            ? new CommitFailedException(failure, "%s has moved on", name)
            : rejected(name, failure));
  }

  private static TableFailure rejected(TableName name, Throwable failure) {
    return ErrorCode.UNSUPPORTED_CATALOG.because(
        "the catalog refuses a change to %s (%s)."
            .formatted(name, TableFailure.of(failure).getMessage()),
        failure);
  }

  private static CommitOutcome unknown(TableName name, RuntimeException failure) {
    TableFailure cause = TableFailure.of(failure);
    ErrorCode code = cause.code() == ErrorCode.ACCESS_DENIED ? cause.code() : ErrorCode.UNAVAILABLE;
    return new CommitOutcome(
        State.UNKNOWN,
        code.because(
            "a change to %s may or may not have landed, so no file was deleted (%s)."
                .formatted(name, cause.getMessage()),
            failure));
  }

  // A Hadoop catalog checks only that the next version's file is absent. After a long stall that
  // file may have been written and cleaned up again, which only a refresh shows.
  private static void refreshIfOnHadoop(LoadedTable table) {
    if (table.operations() instanceof HadoopTableOperations) {
      table.operations().refresh();
    }
  }
}
