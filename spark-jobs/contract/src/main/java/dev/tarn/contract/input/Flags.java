package dev.tarn.contract.input;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The flags of a job's command line. A flag is written {@code --name value} or {@code
 * --name=value}, with dashes or underscores and in any letter case.
 */
public final class Flags {
  private Flags() {}

  /**
   * Returns the values by flag, spelled as the caller of this method spells them.
   *
   * @param valued flags that take a value
   * @param switches flags that mean "true" when they stand alone
   */
  public static Map<String, String> parse(
      List<String> arguments, List<String> valued, List<String> switches, Faults faults) {
    Map<String, String> known = new LinkedHashMap<>();
    Stream.concat(valued.stream(), switches.stream()).forEach(f -> known.put(Names.fold(f), f));
    Map<String, String> values = new LinkedHashMap<>();
    Deque<String> rest = new ArrayDeque<>(arguments.stream().map(Names::trim).toList());
    while (!rest.isEmpty()) {
      int position = arguments.size() - rest.size() + 1;
      String[] word = rest.remove().split("=", 2);
      if (!word[0].startsWith("--")) {
        faults.add("argument " + position, "follows no flag; flags start with --");
        continue;
      }
      String value = word.length == 2 ? Names.trim(word[1]) : null;
      if (value == null && !rest.isEmpty() && !rest.element().startsWith("--")) {
        value = rest.remove();
      }
      String flag = known.get(Names.fold(word[0]));
      if (flag == null) {
        faults.add(word[0], Names.unknown("flag", word[0], known.values()));
      } else if (value == null && !switches.contains(flag)) {
        faults.add(flag, "needs a value");
      } else if (values.put(flag, requireNonNullElse(value, "true")) != null) {
        faults.add(flag, "is given twice");
      }
    }
    return values;
  }
}
