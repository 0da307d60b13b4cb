package dev.tarn.benchmark;

import dev.tarn.client.model.Deletes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What bin/benchmark runs. service/benchmark/README.md describes each part. */
public final class Benchmark {
  private interface Part {
    void run(Rig rig) throws Exception;
  }

  private Benchmark() {}

  public static void main(String[] args) throws Exception {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("latency", rig -> new Latency(rig).run());
    parts.put("rewrite", rig -> new Rewrites(rig).scattered());
    parts.put("rewrite-run", rig -> new Rewrites(rig).oneRun());
    parts.put("rewrite-few", rig -> new Rewrites(rig).twoFiles());
    parts.put("upserts", rig -> new Upserts(rig).recentKeys());
    parts.put("vectors", rig -> new Upserts(rig).vectors());
    parts.put("mirror", rig -> new Mirrors(rig).first());
    parts.put("cdc", rig -> new Mirrors(rig).cdc());
    parts.put("schema", rig -> new ManyTables(rig).twoChanged());
    parts.put("ingest", rig -> new Stores(rig).firstIngest());
    parts.put("conversion-growth", rig -> new ManyTables(rig).growth());
    parts.put("partitions", rig -> new Partitions(rig).run());
    // Each of these syncs copies the whole table, which 200 times over would fill a disk.
    parts.put("history-rewrite", rig -> new LongHistory(rig, Deletes.REWRITE, 5).times());
    parts.put("history-positions", rig -> new LongHistory(rig, Deletes.POSITIONS, null).times());
    parts.put("history-vectors", rig -> new LongHistory(rig, Deletes.VECTORS, null).times());
    parts.put("retention", rig -> new LongHistory(rig, Deletes.VECTORS, 5).retained());
    parts.put("key-growth", rig -> new ManyKeys(rig).growth());
    parts.put("index", rig -> new KeyIndexes(rig).growth(10, false, 1.3));
    parts.put("index-strings", rig -> new KeyIndexes(rig).growth(10, true, 1.3));
    parts.put("index-first", rig -> new KeyIndexes(rig).firstSync());
    parts.put("index-opens", rig -> new KeyIndexes(rig).filesOpened());
    parts.put("string-keys", rig -> new ManyKeys(rig).strings());
    parts.put("s3", S3Requests::run);
    parts.put("s3-mirror", S3Mirror::run);
    parts.put("upkeep", rig -> new Upkeeps(rig).besideTheProcedure());
    parts.put("upkeep-plan", rig -> new Upkeeps(rig).predictions());
    parts.put("upkeep-heap", rig -> new ManyKeys(rig).tenHeaps());
    FollowOne follow = new FollowOne();
    parts.put("follow", follow::steady);
    parts.put("follow-unsteady", FollowOne::unsteady);
    parts.put("follow-flink", rig -> follow.flink(rig, "hashmap"));
    parts.put("follow-rocksdb", rig -> follow.flink(rig, "rocksdb"));
    parts.put("follow-many", rig -> new FollowMany(rig).run());
    parts.put("follow-idle", rig -> new FollowIdle(rig).run());
    parts.put("follow-soak", FollowSoak::run);
    parts.put("store-growth", rig -> new Stores(rig).growth());
    parts.put("poll", IdlePolls::run);
    parts.put("soak", rig -> new Soak(rig).run());
    parts.put("jobs", rig -> new JobLists(rig).run());
    parts.put("insights", rig -> new Insights(rig).run());
    parts.put("lists", rig -> new TableLists(rig).run());

    List<String> chosen = args.length == 0 ? List.copyOf(parts.keySet()) : List.of(args);
    // It takes 12 GB of disk, so it runs only when it is named.
    parts.put("index-300m", rig -> new KeyIndexes(rig).growth(100, false, 2));
    if (!parts.keySet().containsAll(chosen)) {
      throw new IllegalArgumentException(
          "Cannot run " + chosen + ": the parts are " + parts.keySet());
    }
    Report.heading();
    try (Rig rig = new Rig()) {
      for (String name : chosen) {
        parts.get(name).run(rig);
      }
    }
  }
}
