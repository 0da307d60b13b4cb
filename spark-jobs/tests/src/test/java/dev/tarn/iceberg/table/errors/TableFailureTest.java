package dev.tarn.iceberg.table.errors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.spark.SparkException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** CloudsIT has the real exceptions of Azure's and Google's clients. */
class TableFailureTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Job 3 cancelled because SparkContext was shut down                       | UNAVAILABLE
      Cannot call methods on a stopped SparkContext.                           | UNAVAILABLE
      Job aborted due to stage failure: Master removed our application: KILLED | UNAVAILABLE
      Cannot read the value 'Status Code: 403'                                 | UNEXPECTED
      """)
  void onlyTheLossOfSparkIsToldByText(String message, ErrorCode code) {
    assertThat(TableFailure.of(new SparkException(message)).code()).isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource({
    "400, ExpiredToken, UNAVAILABLE",
    "400, , UNAVAILABLE",
    "400, ThrottlingException, UNAVAILABLE",
    "400, AccessDeniedException, ACCESS_DENIED",
    "400, InvalidRequest, REQUEST_REJECTED",
    "301, PermanentRedirect, REQUEST_REJECTED",
    "403, AccessDenied, ACCESS_DENIED",
    "404, NoSuchKey, FILE_MISSING",
    "404, NoSuchBucket, REQUEST_REJECTED",
    "416, InvalidRange, FILES_UNREADABLE",
    "503, SlowDown, UNAVAILABLE"
  })
  void theStatusDecidesWhateverTheWordsAndTheWrapper(int status, String name, ErrorCode code) {
    Exception answer =
        S3Exception.builder()
            .statusCode(status)
            .awsErrorDetails(AwsErrorDetails.builder().errorCode(name).build())
            .message("No")
            .build();

    assertThat(TableFailure.inFile("f", answer).code()).isEqualTo(code);
    if (code != ErrorCode.FILES_UNREADABLE) {
      assertThat(TableFailure.inFile("f", new IOException(answer)).code()).isEqualTo(code);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "No such file or directory, FILE_MISSING",
    "Permission denied, ACCESS_DENIED",
    "Too many open files, UNAVAILABLE"
  })
  void notEveryFileThatJavaDoesNotFindIsMissing(String error, ErrorCode code) {
    Exception thrown = new NotFoundException(new FileNotFoundException("f (" + error + ")"), "f");

    assertThat(TableFailure.of(thrown).code()).isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource({"abfss://lake@account.invalid/f, hadoop-azure", "gs://lake/f, gcs-connector"})
  void aMissingConnectorIsNamed(String location, String jar) {
    HadoopFileIO io = new HadoopFileIO(new Configuration());

    TableFailure failure = TableFailure.of(catchThrowable(() -> io.newInputFile(location)));

    assertThat(failure.code()).isEqualTo(ErrorCode.MISSING_JAR);
    assertThat(failure).hasMessageContaining(jar);
  }

  @Test
  void itReachesTheDriverThoughItsCauseCannot() {
    class Unsendable extends RuntimeException {
      private final Object response = new Object();

      @Override
      public String getMessage() {
        return "The answer was " + response;
      }
    }

    TableFailure sent = SerializationUtils.roundtrip(TableFailure.inFile("f", new Unsendable()));

    assertThat(sent.code()).isEqualTo(ErrorCode.FILES_UNREADABLE);
    assertThat(sent.file()).isEqualTo("f");
  }
}
