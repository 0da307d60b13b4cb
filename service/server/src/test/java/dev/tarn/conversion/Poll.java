package dev.tarn.conversion;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Builds what a watcher says of one source in the catalog "lake". */
final class Poll {
  private final String table;
  private final String version;
  private String cowTable;
  private Refs refs = Refs.MAIN;
  private String comparedWith;
  private Instant behindSince;
  private boolean mayBeNew = true;
  private boolean cowTableGone;

  private Poll(String table, String version) {
    this.table = table;
    this.version = version;
    this.cowTable = table + "_cow";
  }

  static Poll at(String table, String version) {
    return new Poll(table, version);
  }

  static Poll gone(String table) {
    return new Poll(table, null);
  }

  Poll knowing(String shownVersion) {
    comparedWith = shownVersion;
    return this;
  }

  Poll on(String branch, String... tags) {
    refs = new Refs(branch, List.of(tags));
    return this;
  }

  Poll committed(Duration ago) {
    behindSince = Instant.now().minus(ago);
    return this;
  }

  Poll into(String name) {
    cowTable = name;
    return this;
  }

  Poll notMergeOnRead() {
    mayBeNew = false;
    return this;
  }

  Poll withoutCowTable() {
    cowTableGone = true;
    return this;
  }

  Sighting build(UUID scheduleId, String schema) {
    Namespace namespace = Namespace.parse(schema);
    KnownPair pair =
        new KnownPair(
            new TableName("lake", namespace, table), new TableName("lake", namespace, cowTable));
    return new Sighting(
        scheduleId,
        pair,
        Duration.ZERO,
        version,
        refs,
        comparedWith,
        behindSince,
        mayBeNew,
        cowTableGone);
  }
}
