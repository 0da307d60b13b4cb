package dev.tarn.iceberg.table.catalog;

import static dev.tarn.contract.conversion.Method.MIRROR;

import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.HiveServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = HiveServer.HOME, matches = ".+")
class HiveServerTest {
  @Test
  void aWarmDriverOutlivesItsConnection() throws Exception {
    Source source = new Lake(TestCatalog.HIVE).create("t").append(0, 5).deleteByPosition(1);
    source.sync(MIRROR);
    source.deleteByKey(2);

    HiveServer.get().restart();

    source.sync(MIRROR);
  }
}
