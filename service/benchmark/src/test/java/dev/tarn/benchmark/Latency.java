package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.SyncStatus;
import dev.tarn.e2e.Lake;
import dev.tarn.e2e.TarnProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** From request to result on a small table, beside spark-submit. */
record Latency(Rig rig) {
  private static final int WARM_ROUNDS = Timings.WARM_UP + 9;

  void run() throws Exception {
    String ours = rig.name();
    String theirs = rig.name();
    List<Table> tables =
        Stream.of(ours, theirs).map(schema -> SmallTables.create(rig, schema, "t", 20)).toList();
    Timings warm = new Timings();
    Timings submit = new Timings();
    for (int round = 0; round < Timings.ROUNDS; round++) {
      for (Table table : tables) {
        SmallTables.deleteFirstOfFile(table, round);
      }
      warm.time(
          round,
          () ->
              assertThat(rig.convert(Lake.request(ours, "t")).get(0).getFilesRewritten())
                  .isEqualTo(1));
      submit.time(round, () -> rig.sparkSubmit(Procedures.class.getName(), theirs, "t"));
      rig.agree(ours + ".t", ours + ".t_cow", theirs + ".t_cow");
    }
    Report.compare("A small delete, driver warm", warm, submit, 5);
    unchanged(ours);
  }

  private void unchanged(String schema) throws Exception {
    Timings warm = new Timings();
    Timings cold = new Timings();
    Timings submit = new Timings();
    for (int round = 0; round < WARM_ROUNDS; round++) {
      warm.time(round, () -> expectNoWork(Lake.request(schema, "t")));
    }
    assertThat(TarnProcess.CLASS_ARCHIVE).isDirectoryContaining("glob:**.jsa");
    int warmDrivers = rig.tarn.drivers().size();
    for (int round = Timings.WARM_UP; round < Timings.ROUNDS; round++) {
      submit.time(
          round,
          () ->
              assertThat(
                      rig.sparkSubmit(
                          "dev.tarn.apps.RegisterCowTable",
                          "--catalog=lake",
                          "--schema=" + schema,
                          "--mor_table=t"))
                  .contains("UP_TO_DATE"));
      cold.time(
          round,
          () ->
              expectNoWork(
                  Lake.request(schema, "t")
                      .engine("cold")
                      .conf(Map.of("spark.driver.memory", "2g"))));
      // The driver shuts down after its result, and must not slow the next round.
      await().until(() -> rig.tarn.drivers().size() <= warmDrivers);
    }
    Report.compare("An unchanged table, driver warm", warm, submit, 20);
    Report.compare("An unchanged table, driver cold", cold, submit, 2);
  }

  private void expectNoWork(ConversionRequest request) throws ApiException {
    assertThat(rig.convert(request).get(0).getStatus()).isEqualTo(SyncStatus.UP_TO_DATE);
  }
}
