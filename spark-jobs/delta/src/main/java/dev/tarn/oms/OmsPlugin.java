package dev.tarn.oms;

import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.driver.JobPlugin;
import dev.tarn.oms.store.DeltaSessions;
import dev.tarn.oms.store.DeltaVersion;
import dev.tarn.oms.upkeep.OmsUpkeepJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;

/** The steps on an operational metrics store, and upkeep of the tables that it follows. */
public final class OmsPlugin implements JobPlugin {
  @Override
  public Map<String, Job<?>> jobs() {
    Map<String, Job<?>> jobs = new HashMap<>();
    for (OmsStep step : OmsStep.values()) {
      jobs.put(step.type(), new Job<>(OmsSpec.class, OmsJob::run));
    }
    jobs.put(OmsUpkeepSpec.TYPE, new Job<>(OmsUpkeepSpec.class, OmsUpkeepJob::run));
    return jobs;
  }

  @Override
  public void prepare(SparkConf conf) {
    DeltaSessions.prepare(conf);
  }

  @Override
  public List<String> libraries() {
    return List.of("Delta " + DeltaVersion.found());
  }
}
