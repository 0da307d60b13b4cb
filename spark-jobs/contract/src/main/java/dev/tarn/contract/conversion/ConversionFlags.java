package dev.tarn.contract.conversion;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Flags;
import dev.tarn.contract.input.InputMapper;
import dev.tarn.contract.input.LenientJson;
import dev.tarn.contract.input.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a conversion from the flags of spark-submit or of the watsonx.data route. */
public final class ConversionFlags {
  private static final List<String> ENTRY_FLAGS =
      List.of(
          "--catalog",
          "--schema",
          "--database",
          "--mor_table",
          "--cow_table",
          "--cow_catalog",
          "--cow_schema",
          "--cow_location",
          "--primary_key",
          "--exclude",
          "--include");
  private static final List<String> JOB_FLAGS =
      List.of(
          "--method",
          "--sync_json",
          "--parallelism",
          "--output_path",
          "--retain",
          "--retain_count",
          "--deletes",
          "--rewrite_above",
          "--columns",
          "--exclude_columns",
          "--branch",
          "--tags",
          "--reset",
          "--freshness");
  private static final List<String> LISTS =
      List.of(
          "--primary_key",
          "--exclude",
          "--include",
          "--columns",
          "--exclude_columns",
          "--tags",
          "--reset");
  private static final List<String> VALUED =
      Stream.concat(ENTRY_FLAGS.stream(), JOB_FLAGS.stream()).toList();
  private static final List<String> SWITCHES =
      List.of("--compact_source", "--merge_small_files", "--verify", "--dry_run");

  private ConversionFlags() {}

  /**
   * Returns the spec, or throws with these faults and all that were collected before.
   *
   * @param ofClass the method of the main class. CDC counts as named; another is that of new pairs
   */
  public static ConversionSpec parse(
      Method ofClass, List<String> arguments, AllowedRoots roots, Faults faults) {
    Map<String, String> flags = Flags.parse(arguments, VALUED, SWITCHES, faults);
    Map<String, Object> job = withLists(flags, faults);
    Map<String, Object> entry = new LinkedHashMap<>(job);
    entry.keySet().retainAll(ENTRY_FLAGS);
    job.keySet().removeAll(ENTRY_FLAGS);

    if (ofClass == Method.CDC) {
      requireCdc(job.put("--method", ofClass.name()), faults);
    }
    if (!flags.containsKey("--sync_json") || ENTRY_FLAGS.stream().anyMatch(flags::containsKey)) {
      job.put("syncs", entries(entry, flags.get("--mor_table"), faults));
    }
    Faults byFlag = faults.renaming(ConversionFlags::flagOf);
    return InputMapper.bind(job, ConversionInput.class, byFlag).toSpec(ofClass, roots, byFlag);
  }

  private static void requireCdc(@Nullable Object flag, Faults faults) {
    Method given =
        faults.parse("--method", flag, name -> Names.oneOf(Method.values(), name.toString()));
    if (given != null && given != Method.CDC) {
      faults.add(
          "--method", "must be CDC with the class CDCSync; use RegisterCowTable for " + given);
    }
  }

  /** An empty name, as from an unset variable, must not let a column in. */
  private static Map<String, Object> withLists(Map<String, String> flags, Faults faults) {
    Map<String, Object> values = new LinkedHashMap<>(flags);
    LISTS.forEach(flag -> values.computeIfPresent(flag, (same, value) -> split(value.toString())));
    for (String flag : List.of("--columns", "--exclude_columns", "--tags")) {
      if (flags.containsKey(flag)
          && Stream.of(flags.get(flag).split(",", -1)).anyMatch(String::isBlank)) {
        faults.add(flag, "has an empty name; give a list, or the word default for none");
      } else if ("default".equals(flags.get(flag))) {
        values.put(flag, "default");
      }
    }
    return values;
  }

  private static List<Map<String, Object>> entries(
      Map<String, Object> entry, @Nullable String tables, Faults faults) {
    Object database = entry.remove("--database");
    if (database != null && !database.equals(entry.computeIfAbsent("--schema", flag -> database))) {
      faults.add("--database", "differs from --schema, which means the same; give one of them");
    }
    if (tables == null) {
      return List.of(entry);
    }
    List<String> names = split(tables);
    if (names.isEmpty()) {
      faults.add("--mor_table", "names no tables; leave the flag out to convert the whole schema");
    }
    for (String flag : List.of("--cow_table", "--cow_location")) {
      if (names.size() > 1 && entry.remove(flag) != null) {
        faults.add(flag, "cannot be given for several tables; use a batch file to set it for each");
      }
    }
    entry.remove("--mor_table");
    long repeated = entry.toString().length();
    if (names.size() > SyncInput.MAX_ENTRIES) {
      faults.add(
          "--mor_table", "has " + names.size() + " entries; the limit is " + SyncInput.MAX_ENTRIES);
      names = names.subList(0, 1);
    } else if (repeated * names.size() > LenientJson.MAX_BYTES) {
      faults.add(
          "--mor_table", "repeats the other flags for each table, which makes more than 4 MB");
      names = names.subList(0, 1);
    }
    List<Map<String, Object>> entries = new ArrayList<>();
    for (String name : names) {
      entry.put("--mor_table", name);
      entries.add(new LinkedHashMap<>(entry));
    }
    return entries;
  }

  /** At each comma that no backticks protect. */
  private static List<String> split(String list) {
    List<String> names = new ArrayList<>();
    boolean quoted = list.chars().filter(c -> c == '`').count() % 2 == 1;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      quoted ^= list.charAt(i) == '`';
      if (list.charAt(i) == ',' && !quoted) {
        names.add(list.substring(start, i));
        start = i + 1;
      }
    }
    names.add(list.substring(start));
    return names.stream().map(Names::trim).filter(name -> !name.isEmpty()).toList();
  }

  private static String flagOf(String field) {
    String name = field.equals("syncs") ? "morTable" : field.substring(field.lastIndexOf('.') + 1);
    return "--" + name.replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
  }
}
