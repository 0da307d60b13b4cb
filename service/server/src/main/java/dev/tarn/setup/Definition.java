package dev.tarn.setup;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a user says of a store or schedule, with no run state, and nothing that is unset. */
public record Definition(JsonNode plain, JsonNode masked) {
  public Definition {
    plain = pruned(plain.deepCopy());
    masked = pruned(masked.deepCopy());
  }

  private static JsonNode pruned(JsonNode node) {
    node.forEach(Definition::pruned);
    if (node instanceof ObjectNode object) {
      object.removeIf(value -> value.isNull() || (value.isContainer() && value.isEmpty()));
    }
    return node;
  }

  /** The values that differ. Null stands for a definition that is not there. */
  static List<Change.Difference> differences(@Nullable Definition from, @Nullable Definition to) {
    Map<String, Value> before = values(from);
    Map<String, Value> after = values(to);
    Value none = new Value(null, null);
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .filter(field -> !Objects.equals(before.get(field), after.get(field)))
        .map(
            field ->
                new Change.Difference(
                    field,
                    before.getOrDefault(field, none).masked(),
                    after.getOrDefault(field, none).masked()))
        .toList();
  }

  private record Value(@Nullable String plain, @Nullable String masked) {}

  private static Map<String, Value> values(@Nullable Definition definition) {
    Map<String, Value> values = new LinkedHashMap<>();
    if (definition != null) {
      collect("", definition.plain, definition.masked, values);
      values.remove("name");
    }
    return values;
  }

  private static void collect(
      String field, JsonNode plain, JsonNode masked, Map<String, Value> values) {
    if (plain.isObject()) {
      plain.forEachEntry(
          (name, value) ->
              collect(
                  field.isEmpty() ? name : field + "." + name, value, masked.path(name), values));
    } else if (plain.isArray()) {
      for (int i = 0; i < plain.size(); i++) {
        collect(field + "[" + i + "]", plain.path(i), masked.path(i), values);
      }
    } else {
      values.put(field, new Value(plain.asString(), masked.asString()));
    }
  }

  @Override
  public String toString() {
    return masked.toString();
  }
}
