package dev.tarn.cli.setup;

import dev.tarn.contract.input.Names;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where a value stands in a set-up.
 *
 * @param field as the service's faults name it
 * @param steps the keys and indexes that lead there; a key may hold dots
 */
record Place(String field, List<String> steps) {
  static final Place ROOT = new Place("", List.of());
  private static final Set<String> CHANGING_JOBS = Set.of("upkeep", "erasure", "omsupkeep");
  private static final Set<String> SHOWING = Set.of("columns", "excludecolumns", "branch");

  Place key(String key) {
    return then(steps.isEmpty() ? key : "." + key, key);
  }

  Place item(int index) {
    return then("[" + index + "]", "");
  }

  private Place then(String suffix, String step) {
    return new Place(field + suffix, Stream.concat(steps.stream(), Stream.of(step)).toList());
  }

  /** Whether this is an item of stores or schedules. */
  boolean isDeclaration() {
    return steps.size() == 2;
  }

  boolean isWebhook() {
    return steps.size() == 4 && isJobField("webhook");
  }

  boolean isConfValue() {
    return steps.size() == 5 && isJobField("conf");
  }

  /** Whether this is a field of a job that changes tables. Leaving one out makes it do more. */
  boolean limitsAChange() {
    return steps.size() > 3 && CHANGING_JOBS.contains(Names.fold(steps.get(2)));
  }

  /** Whether this limits what a CoW table shows. Leaving it out makes a new one show more. */
  boolean limitsWhatIsShown() {
    return steps.size() > 3
        && Names.fold(steps.get(2)).equals("conversion")
        && !isJobField("labels")
        && !isJobField("conf")
        && SHOWING.contains(Names.fold(lastKey()));
  }

  boolean takesVariables() {
    return isWebhook() || isConfValue();
  }

  String lastKey() {
    return steps.get(steps.size() - 1);
  }

  // The steps are: schedules, an index, the job's type, the field.
  private boolean isJobField(String name) {
    return Names.fold(steps.get(3)).equals(name);
  }
}
