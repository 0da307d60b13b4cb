package dev.tarn.schedules;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.ZoneId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row of the schedule table. */
@Entity
@Table(name = "schedule")
class StoredSchedule {
  @Id UUID id;
  String name;
  String cron;
  String timeZone;
  String sealedJob;
  boolean adminOnly;
  @Nullable Instant nextTickAt;
  @Nullable Instant lastTickAt;
  @Nullable UUID lastJobId;
  @Nullable String lastError;
  long skippedTicks;
  String updatedBy;
  Instant updatedAt;

  protected StoredSchedule() {}

  /** Ticks that have passed are not made up for. */
  void planAfter(Instant now) {
    nextTickAt = Cron.parse(cron).after(now, ZoneId.of(timeZone));
  }
}
