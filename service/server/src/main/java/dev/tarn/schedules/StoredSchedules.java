package dev.tarn.schedules;

import dev.tarn.security.Caller;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.NativeQuery;

interface StoredSchedules extends JpaRepository<StoredSchedule, UUID> {
  List<StoredSchedule> findAllByOrderByName();

  /** By name. */
  default Stream<StoredSchedule> visibleTo(Caller caller) {
    return findAllByOrderByName().stream().filter(schedule -> caller.reaches(schedule.subjects()));
  }

  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<StoredSchedule> findLockedById(UUID id);

  Optional<StoredSchedule> findByName(String name);

  List<ScheduledSpecs.Spec> findByTypeAndEngineAndSpecNotNull(String type, String engine);

  Optional<ScheduledSpecs.Spec> findByIdAndSpecNotNull(UUID id);

  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<StoredSchedule> findLockedByName(String name);

  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<StoredSchedule> findLockedByLastJobId(UUID jobId);

  @Lock(LockModeType.PESSIMISTIC_WRITE)
  List<StoredSchedule> findByDescribedFalseOrderById();

  @NativeQuery(
      "SELECT id FROM schedule WHERE trigger = 'CRON' AND NOT paused AND next_tick_at <= now() ORDER BY next_tick_at")
  List<UUID> due();

  /** A set-up can hold a lock for long, and what serves all schedules must not wait for one. */
  @NativeQuery("SELECT * FROM schedule WHERE id = :id FOR NO KEY UPDATE SKIP LOCKED")
  Optional<StoredSchedule> lockIfFree(UUID id);

  @NativeQuery(
      "SELECT * FROM schedule WHERE engine = :engine AND watch_key = :watchKey AND NOT paused FOR NO KEY UPDATE SKIP LOCKED")
  List<StoredSchedule> lockFreeOnes(String engine, String watchKey);

  Optional<StoredSchedule> findFirstByEngineAndWatchKey(String engine, String watchKey);

  /** Replicas' clocks may differ; the database's is the one that counts. */
  @NativeQuery("SELECT clock_timestamp()")
  Instant now();
}
