package dev.tarn.e2e.benchmark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What bin/benchmark runs. docs/performance.md describes each part. */
public final class Benchmark {
  private interface Part {
    void run(Rig rig) throws Exception;
  }

  private Benchmark() {}

  public static void main(String[] args) throws Exception {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("latency", rig -> new Latency(rig).run());
    parts.put("rewrite", rig -> new LargeTable(rig).rewrites());
    parts.put("upserts", rig -> new LargeTable(rig).upserts());
    parts.put("cdc", rig -> new LargeTable(rig).cdc());
    parts.put("schema", rig -> new ManyTables(rig).twoChanged());
    parts.put("ingest", rig -> new Stores(rig).firstIngest());
    parts.put("conversion-growth", rig -> new ManyTables(rig).growth());
    parts.put("store-growth", rig -> new Stores(rig).growth());
    parts.put("jobs", rig -> new JobLists(rig).run());

    List<String> chosen = args.length == 0 ? List.copyOf(parts.keySet()) : List.of(args);
    if (!parts.keySet().containsAll(chosen)) {
      throw new IllegalArgumentException(
          "Cannot run " + chosen + ": the parts are " + parts.keySet());
    }
    System.out.printf(
        "%d cores, Java %s%n%n| Work | Tarn | Baseline | Ratio |%n|---|---|---|---|%n",
        Runtime.getRuntime().availableProcessors(), Runtime.version());
    try (Rig rig = new Rig()) {
      for (String name : chosen) {
        parts.get(name).run(rig);
      }
    }
  }
}
