package dev.tarn.iceberg.table.files;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableFilesTest {
  @ParameterizedTest
  @CsvSource({
    "s3://b/t/data/f, s3://b/t, true",
    "s3://b/t/data/f, s3://b/t/, true",
    "s3://b/t, s3://b/t, true",
    "s3://b/t, s3://b/t/, true",
    "s3://b/t/, s3://b/t//, true",
    "s3://b//t/f, s3://b/t, true",
    "s3://b/t/f, s3://b//t, true",
    "s3a://b/t/f, s3://b/t, true",
    "file:///lake/t/f, file:/lake/t, true",
    "file:/lake/t/f, /lake/t, true",
    "s3://b/t/f, s3://b/t_cow, false",
    "s3://b/t_cow/f, s3://b/t, false",
    "s3://b/t_cow/f, s3://b/t/, false",
    "s3://b/t, s3://b/t_cow, false",
    "s3://b/t, s3://b/t/data, false",
    "s3://b/u/f, s3://b/t, false",
    "gs://b/t/f, s3://b/t, false"
  })
  void aLocationIsWithinAFolderHoweverEachIsSpelt(
      String location, String folder, boolean isWithin) {
    assertThat(TableFiles.isWithin(location, folder)).isEqualTo(isWithin);
  }
}
