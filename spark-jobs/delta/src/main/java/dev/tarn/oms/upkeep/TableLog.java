package dev.tarn.oms.upkeep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.oms.ingest.LogCommit;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.LogFolder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.RemoveFile;
import org.jspecify.annotations.Nullable;

/** A table's log, read without Delta, which could take another table for it. */
final class TableLog {
  private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");
  private static final JsonMapper JSON = new JsonMapper();

  private final Path folder;
  private final LogFolder log;
  private List<String> zorderColumns;
  private @Nullable Long retainHours;

  /**
   * Reads the commits that the store has not seen.
   *
   * @throws Skip if the findings are not about this table, or a catalog manages it
   */
  TableLog(HadoopFiles storage, Path folder, OmsUpkeepSpec.Target table) throws IOException {
    this.folder = folder;
    this.log = new LogFolder(storage, new Path(folder, HadoopFiles.LOG));
    this.zorderColumns = table.zorderColumns();
    this.retainHours = table.retainHours();
    if (table.catalogManaged()) {
      throw catalogManaged();
    }
    if (!log.exists()) {
      throw new Skip(OmsUpdate.Seen.GONE, "The table's log is gone.");
    }
    List<LogFolder.Entry> commits = commitsFrom(table.version());
    if (commits.isEmpty()
        || !commits.get(0).name().equals(LogFolder.commit(table.version()))
        || !LogCommit.read(log, commits.get(0)).time().equals(table.committedAt())) {
      throw new Skip(
          "TABLE_CHANGED",
          "The log lacks the version %d that the store has, so this may be another table. Refresh the store."
              .formatted(table.version()));
    }
    for (LogFolder.Entry file : commits.subList(1, commits.size())) {
      take(LogCommit.read(log, file));
    }
  }

  private void take(LogCommit commit) throws IOException {
    if (commit.makesCatalogManaged()) {
      throw catalogManaged();
    }
    String operation = commit.info().path("operation").asText();
    JsonNode parameters = commit.info().path("operationParameters");
    if (operation.equals("OPTIMIZE") && parameters.path("zOrderBy").asText().contains("\"")) {
      zorderColumns = List.of(JSON.readValue(parameters.path("zOrderBy").asText(), String[].class));
    } else if (operation.equals("VACUUM START")) {
      long given = parameters.path("specifiedRetentionMillis").asLong();
      retainHours =
          given > parameters.path("defaultRetentionMillis").asLong()
              ? Long.valueOf(Duration.ofMillis(given).plusHours(1).minusMillis(1).toHours())
              : null;
    }
  }

  private static Skip catalogManaged() {
    return new Skip(
        "CATALOG_MANAGED",
        "A catalog manages the table's commits, and a commit by path would bypass it. Use the catalog's own maintenance.");
  }

  /** Those of the last OPTIMIZE that named any. */
  List<String> zorderColumns() {
    return zorderColumns;
  }

  /** What the last VACUUM asked for, if that was more than the table's own retention. */
  @Nullable Long retainHours() {
    return retainHours;
  }

  /** Whether it has every commit from that time on. */
  boolean reachesBackTo(Instant time) throws IOException {
    LogFolder.Entry oldest = commitsFrom(0).get(0);
    return oldest.name().equals(LogFolder.commit(0))
        || !LogCommit.read(log, oldest).time().isAfter(time);
  }

  /**
   * The names of the data files, and of their vectors' files, that were removed from that time on.
   */
  Set<String> removedSince(Instant time) throws IOException {
    Set<String> names = new HashSet<>();
    for (LogFolder.Entry file : commitsFrom(0)) {
      if (file.modified() >= time.toEpochMilli()) {
        for (JsonNode action : LogCommit.read(log, file).actions()) {
          if (action.has("remove")
              && Action.fromJson(action.toString()) instanceof RemoveFile removed) {
            names.add(new Path(removed.pathAsUri()).getName());
            if (removed.deletionVector() != null && removed.deletionVector().isOnDisk()) {
              names.add(removed.deletionVector().absolutePath(folder).getName());
            }
          }
        }
      }
    }
    return names;
  }

  private List<LogFolder.Entry> commitsFrom(long version) throws IOException {
    return log.from(LogFolder.prefix(version)).stream()
        .filter(file -> COMMIT.matcher(file.name()).matches())
        .sorted(Comparator.comparing(LogFolder.Entry::name))
        .toList();
  }
}
