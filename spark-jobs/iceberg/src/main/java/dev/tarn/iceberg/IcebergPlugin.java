package dev.tarn.iceberg;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.driver.JobPlugin;
import dev.tarn.driver.Watcher;
import dev.tarn.iceberg.convert.ConversionJob;
import dev.tarn.iceberg.convert.DropJob;
import dev.tarn.iceberg.erase.ErasureJob;
import dev.tarn.iceberg.survey.SurveyJob;
import dev.tarn.iceberg.table.files.IcebergVersion;
import dev.tarn.iceberg.upkeep.UpkeepJob;
import dev.tarn.iceberg.watch.IcebergWatcher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Declares the conversion, drop, survey, upkeep and erasure jobs, and the watcher. */
public final class IcebergPlugin implements JobPlugin {
  @Override
  public Map<String, Job<?>> jobs() {
    return Map.of(
        ConversionSpec.TYPE,
        new Job<>(ConversionSpec.class, ConversionJob::run),
        DropSpec.TYPE,
        new Job<>(DropSpec.class, DropJob::run),
        SurveySpec.TYPE,
        new Job<>(SurveySpec.class, SurveyJob::run),
        UpkeepSpec.TYPE,
        new Job<>(UpkeepSpec.class, UpkeepJob::run),
        ErasureSpec.TYPE,
        new Job<>(ErasureSpec.class, ErasureJob::run));
  }

  @Override
  public Optional<Watcher> watcher(SparkSession spark) {
    IcebergVersion.checked();
    return Optional.of(new IcebergWatcher(spark));
  }

  @Override
  public List<String> libraries() {
    return List.of("Iceberg " + IcebergVersion.checked());
  }
}
