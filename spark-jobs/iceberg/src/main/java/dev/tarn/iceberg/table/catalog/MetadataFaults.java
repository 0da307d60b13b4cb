package dev.tarn.iceberg.table.catalog;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.shaded.com.fasterxml.jackson.core.JsonParseException;

/** Tells a table that Iceberg's library cannot make sense of from a catalog that fails. */
final class MetadataFaults {
  private MetadataFaults() {}

  /** Returns any other failure to load the table as it is. */
  static RuntimeException named(TableName table, RuntimeException failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    if (isInParser(root, "fromJson")) {
      return ErrorCode.UNSUPPORTED_TABLE.because(
          "Iceberg's Java library refuses the metadata of %s: %s"
              .formatted(table, TableFailure.of(root).getMessage()),
          failure);
    }
    return root instanceof JsonParseException && isInParser(root, "read")
        ? ErrorCode.FILES_UNREADABLE.because(
            "the metadata file of %s is not JSON: %s"
                .formatted(table, TableFailure.of(failure).getMessage()),
            failure)
        : failure;
  }

  private static boolean isInParser(Throwable failure, String method) {
    return Stream.of(failure.getStackTrace())
        .anyMatch(
            frame ->
                frame.getClassName().equals(TableMetadataParser.class.getName())
                    && frame.getMethodName().equals(method));
  }
}
