package dev.tarn.iceberg.convert.cow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * The uuids of the tables that had the source's name while a CoW table left columns out. Such a
 * table may live on under another name, long after the snapshots that name it have expired.
 */
public final class ReplacedSources {
  private static final String PROPERTY = "tarn.replaced-sources";

  /** Some sources are dropped and made again every day. */
  private static final int MAX_KEPT = 1000;

  private ReplacedSources() {}

  /** Oldest first. */
  public static List<String> of(TableMetadata cow) {
    return Stream.of(cow.property(PROPERTY, "").split(",", -1))
        .filter(uuid -> !uuid.isEmpty())
        .toList();
  }

  /** Adds the source of the pair's last sync, if another table has taken its name. */
  static TableMetadata recorded(TableMetadata cow, CowTable pair) {
    SyncMarker last = pair.lastMarker();
    List<String> uuids = new ArrayList<>(of(cow));
    if (last == null
        || !pair.isSourceRecreated()
        || !ColumnChoice.isIn(pair.metadata())
        || uuids.contains(last.sourceUuid())) {
      return cow;
    }
    uuids.add(last.sourceUuid());
    List<String> kept = uuids.subList(Math.max(0, uuids.size() - MAX_KEPT), uuids.size());
    return CowProperties.with(cow, Map.of(PROPERTY, String.join(",", kept)), PROPERTY::equals);
  }
}
