package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The oldest Spark, from a home of its own. SparkVersionsIT has the others. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = SparkHomes.INSTALLED, matches = ".+")
class Spark35IT {
  @Test
  void aTableIsConvertedAndAStoreRefreshed() throws Exception {
    // Many platforms set Kryo for every job. It cannot read records.
    new Carried(SharedTarn.TARN, "serving")
        .onTo("spark35", Map.of("spark.serializer", "org.apache.spark.serializer.KryoSerializer"));

    Path commit = Path.of("stores/carried/rawactions/_delta_log/00000000000000000001.json");
    assertThat(Files.readString(SharedTarn.DATA.resolve(commit))).contains("Apache-Spark/3.5.");
  }
}
