package dev.tarn.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.client.ApiClient;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.PairOption;
import dev.tarn.client.model.UpkeepEntry;
import dev.tarn.client.model.UpkeepRequest;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.text.CaseUtils;

/** Lays the options that a command names over the job that a schedule has. */
final class JobMerge {
  private static final ObjectMapper JSON = ApiClient.createDefaultObjectMapper();

  private JobMerge() {}

  /** The result has the stored entries. Flags give each of the command's the same options. */
  static ConversionRequest of(ConversionRequest stored, ConversionRequest given) {
    ObjectNode job = JSON.valueToTree(stored);
    ObjectNode ofJob = JSON.valueToTree(given);
    ObjectNode ofEntry = (ObjectNode) ofJob.remove("syncs").get(0);
    ofEntry.remove(List.of("catalog", "schema", "morTable"));
    List<PairOption> named =
        Stream.of(PairOption.values())
            .filter(
                option ->
                    names(ofJob, option) || names(ofEntry, option) || isReplaced(option, ofJob))
            .toList();
    for (JsonNode node : job.path("syncs")) {
      // An entry's own value would win over the job's new one.
      ObjectNode entry = (ObjectNode) node;
      named.forEach(option -> clear(entry, option));
      if (ofJob.has("freshness")) {
        entry.remove("freshness");
      }
      copy(ofEntry, entry);
    }
    named.forEach(option -> clear(job, option));
    copy(ofJob, job);
    return JSON.convertValue(job, ConversionRequest.class);
  }

  /** The result has the stored tables. A named exclusion replaces that of each schema. */
  static UpkeepRequest of(UpkeepRequest stored, UpkeepRequest given) {
    ObjectNode job = JSON.valueToTree(stored);
    ObjectNode ofJob = JSON.valueToTree(given);
    ofJob.remove("tables");

    copy(ofJob, job);
    UpkeepRequest merged = JSON.convertValue(job, UpkeepRequest.class);
    given.getTables().stream()
        .map(UpkeepEntry::getExclude)
        .filter(globs -> globs != null && !globs.isEmpty())
        .findFirst()
        .ifPresent(
            globs ->
                merged.getTables().stream()
                    .filter(entry -> entry.getTable() == null)
                    .forEach(entry -> entry.exclude(globs)));
    return merged;
  }

  /** Either list of columns replaces the other. */
  private static boolean isReplaced(PairOption option, JsonNode given) {
    return (option == PairOption.COLUMNS && !given.path("excludeColumns").isEmpty())
        || (option == PairOption.EXCLUDE_COLUMNS && !given.path("columns").isEmpty());
  }

  private static boolean names(JsonNode options, PairOption option) {
    JsonNode value = options.path(field(option));
    return value.isValueNode()
        || !value.isEmpty()
        || options.path("reset").valueStream().anyMatch(reset -> is(reset, option));
  }

  private static void clear(ObjectNode options, PairOption option) {
    options.remove(field(option));
    if (options.has("reset")) {
      options.withArrayProperty("reset").removeIf(reset -> is(reset, option));
    }
  }

  /** Settings, labels and resets add to those that are there. An empty list was not given. */
  private static void copy(ObjectNode from, ObjectNode to) {
    from.forEachEntry(
        (field, value) -> {
          if (value.isContainerNode() && value.isEmpty()) {
            return;
          } else if (value instanceof ObjectNode map) {
            to.withObjectProperty(field).setAll(map);
          } else if (field.equals("reset")) {
            value.forEach(to.withArrayProperty(field)::add);
          } else {
            to.set(field, value);
          }
        });
  }

  private static boolean is(JsonNode reset, PairOption option) {
    return reset.asText().equals(option.getValue());
  }

  private static String field(PairOption option) {
    return CaseUtils.toCamelCase(option.name(), false, '_');
  }
}
