package dev.tarn.jobs;

import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.engines.Engine;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Hands out queued jobs, each to one driver, however many replicas ask. */
@Repository
public class JobQueue {
  /** How long a claim may take to become a launched process, or to reach a warm driver. */
  private static final Duration HANDOVER = Duration.ofSeconds(20);

  private static final long CLAIM_LOCK = 0x7461726e_00000001L;

  private final JdbcClient jdbc;
  private final QueueOrder order;
  private final JsonColumns columns;
  private final ItemsInProgress inProgress;
  private final ApplicationEventPublisher events;

  JobQueue(
      JdbcClient jdbc,
      QueueOrder order,
      JsonColumns columns,
      ItemsInProgress inProgress,
      ApplicationEventPublisher events) {
    this.jdbc = jdbc;
    this.order = order;
    this.columns = columns;
    this.inProgress = inProgress;
    this.events = events;
  }

  /** A driver for a job: a new one, or one that is warm. */
  public record Seat(UUID driverId, boolean launch) {}

  /** An attempt that has begun. */
  public record Claim(UUID jobId, Map<String, String> conf, Seat seat) {
    @Override
    public String toString() {
      return "Claim of " + jobId;
    }
  }

  private record Waiting(UUID id, Map<String, String> conf, int attempts, Duration waited) {}

  /**
   * Begins an attempt at the engine's next job, if it has a free slot.
   *
   * @param seating finds a driver for the job's conf, inside this transaction. It is told whether a
   *     warm one will do.
   */
  @Transactional
  public Optional<Claim> claim(
      Engine engine, BiFunction<Map<String, String>, Boolean, Seat> seating) {
    // Slots and targets span rows, which row locks cannot guard: claims take turns. A replica that
    // freezes here loses its connection, and with it the turn.
    jdbc.sql(
            "SELECT set_config('idle_in_transaction_session_timeout', '15s', true), pg_advisory_xact_lock(?)")
        .param(CLAIM_LOCK)
        .query()
        .singleRow();
    if (order.running(engine.name()).size() >= engine.maxRunning()) {
      return Optional.empty();
    }
    return order
        .next(engine.name())
        .flatMap(this::lock)
        .map(job -> begin(job, seating.apply(job.conf(), mayShareDriver(job)), engine));
  }

  // After running out of memory a job gets a new driver, so that an earlier job's garbage cannot be
  // the cause.
  private boolean mayShareDriver(Waiting job) {
    return inProgress.failedAttempts(job.id()).stream()
        .noneMatch(DriverProtocol.FailedAttempt::outOfMemory);
  }

  /** The engines that have a job ready. Cheap, and takes no lock. */
  public List<String> enginesWithWork(Collection<String> engines) {
    return jdbc.sql(
            """
            SELECT name FROM unnest(:engines::text[]) AS name
            WHERE EXISTS (SELECT FROM job WHERE state = 'QUEUED' AND engine = name AND run_after <= now())
            """)
        .param("engines", engines.toArray(String[]::new))
        .query((row, i) -> row.getString(1))
        .list();
  }

  /** Empty if the job is being cancelled. */
  private Optional<Waiting> lock(UUID id) {
    return jdbc.sql(
            "SELECT sealed_conf, attempt, (extract(epoch FROM now() - created_at) * 1000)::bigint AS waited FROM job WHERE id = ? AND state = 'QUEUED' FOR UPDATE SKIP LOCKED")
        .param(id)
        .query(
            (row, i) ->
                new Waiting(
                    id,
                    columns.conf(row),
                    row.getInt("attempt"),
                    Duration.ofMillis(row.getLong("waited"))))
        .optional();
  }

  private Claim begin(Waiting job, Seat seat, Engine engine) {
    jdbc.sql(
            """
            WITH claimed AS (
              UPDATE job SET state = 'STARTING', attempt = attempt + 1, started_at = coalesce(started_at, now())
              WHERE id = :id AND state = 'QUEUED' RETURNING attempt),
            targets AS (UPDATE job_target SET held = true WHERE job_id = :id)
            INSERT INTO attempt (job_id, number, state, driver_id, launched, deadline)
            SELECT :id, attempt, 'STARTING', :driver, :launched, now() + :handover * interval '1 ms' FROM claimed
            """)
        .param("id", job.id())
        .param("driver", seat.driverId())
        .param("launched", seat.launch())
        .param("handover", HANDOVER.toMillis())
        .update();
    order.spendTurn(job.id());
    if (job.attempts() == 0) {
      events.publishEvent(new JobEvents.Started(engine.name(), job.waited()));
    }
    return new Claim(job.id(), job.conf(), seat);
  }
}
