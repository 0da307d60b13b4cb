package dev.tarn.contract.watch;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a watcher has seen since its last report. Repeating one does no harm.
 *
 * @param listVersion that of the watcher's list; null before it has one
 * @param sightings at most one for each schedule and pair
 * @param writes at most one for each schedule and table. They are sent once, so none may be lost
 * @param schedules one for each schedule of its list
 */
public record WatchReport(
    @Nullable String listVersion,
    List<Sighting> sightings,
    List<Write> writes,
    List<ScheduleState> schedules) {
  public static final int MAX_SIGHTINGS = 1000;

  /**
   * How the polling of a schedule goes.
   *
   * @param version as in the list
   * @param sawAll whether, under this version, each of its tables has been polled and reported or
   *     has failed
   * @param problem why some of its tables cannot be polled or synced at present
   */
  public record ScheduleState(UUID id, String version, boolean sawAll, @Nullable String problem) {}
}
