package dev.tarn.oms.process;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tarn.oms.rows.Fields;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How much one data file holds. What its writer did not record is null.
 *
 * @param hidden how many of its records a deletion vector hides
 * @param partition a hash of its partition values
 */
record FileSize(@Nullable Long bytes, @Nullable Long records, long hidden, int partition) {
  private static final JsonFactory JSON = new JsonFactory();

  /** Of an add or a remove. */
  static FileSize of(Fields action) {
    return of(action, records(action.text("stats")));
  }

  static FileSize of(Fields action, @Nullable Long records) {
    Fields vector = action.struct("deletionVector");
    return new FileSize(
        action.numberOrNull("size"),
        records,
        vector == null ? 0 : requireNonNullElse(vector.numberOrNull("cardinality"), 0L),
        action.map("partitionValues").toString().hashCode());
  }

  private static @Nullable Long records(@Nullable String stats) {
    try (JsonParser parser = JSON.createParser(requireNonNullElse(stats, ""))) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.VALUE_NUMBER_INT && field.equals("numRecords")) {
          return parser.getLongValue();
        }
        parser.skipChildren();
      }
      return null;
    } catch (IOException e) {
      // Statistics are optional, so broken ones are as good as none.
      return null;
    }
  }
}
