package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatNoticeTest {
  @ParameterizedTest
  @CsvSource({"VECTORS, 2, deletes VECTORS needs that", "REWRITE, 3, its source has that format"})
  void theSyncThatRaisesTheFormatAndItsDryRunSayThatItIsForGood(
      Deletes deletes, String format, String cause) {
    Source source = new Lake().create("t").append(0, 3);
    assertThat(source.sync(MIRROR).message()).isNull();
    source.table().updateProperties().set("format-version", format).commit();

    assertThat(source.trySync(null, "--deletes=" + deletes, "--dry_run").message())
        .contains(
            "would be raised from Iceberg format 2 to 3", cause, "cannot be undone", "Athena");
    assertThat(source.syncPlainly("--deletes=" + deletes).message())
        .contains("was raised from Iceberg format 2 to 3", cause, "cannot be undone", "Snowflake");
    assertThat(source.deleteByKey(1).syncPlainly().message()).isNull();
  }
}
