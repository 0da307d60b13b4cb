package dev.tarn.checks;

import dev.tarn.contract.check.CheckResult;
import dev.tarn.contract.input.Faults;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobOptionsInput;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Work;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** The job that tries an engine. */
@Component
class EngineChecks implements JobType {

  private final Admission admission;

  EngineChecks(Admission admission) {
    this.admission = admission;
  }

  Submission submission(String engine) {
    Faults faults = new Faults();
    JobOptions options =
        admission.check(new JobOptionsInput(engine, null, "15m", 1, null, null, null), faults);
    faults.throwIfAny();
    return new Submission(work(), options);
  }

  private Work work() {
    return new Work(CheckResult.TYPE, "{}", List.of(), List.of());
  }

  @Override
  public List<String> names() {
    return List.of(CheckResult.TYPE);
  }

  @Override
  public Map<String, Class<? extends Record>> resultKinds() {
    return Map.of(CheckResult.KIND, CheckResult.class);
  }

  @Override
  public Work rerun(String spec, List<String> results, boolean complete) {
    return work();
  }
}
