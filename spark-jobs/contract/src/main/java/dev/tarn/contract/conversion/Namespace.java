package dev.tarn.contract.conversion;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tarn.contract.input.Limit;
import dev.tarn.contract.input.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A schema's name, one part per level. */
public record Namespace(List<String> levels) {
  private static final Pattern LEVEL =
      Pattern.compile("\\G\\s*+(?:`((?:[^`]|``)++)`\\s*+|([^.`]++))(\\.|\\z)");

  public Namespace {
    levels = List.copyOf(levels);
    if (levels.isEmpty()) {
      throw new IllegalArgumentException("must not be empty");
    }
  }

  /** Reads a dotted name, in which backticks protect dots as they do in Spark SQL. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Namespace parse(String dotted) {
    return new Namespace(split(checked(dotted)));
  }

  /** The parts of a dotted name of any length. */
  public static List<String> split(String dotted) {
    Matcher level = LEVEL.matcher(dotted);
    List<String> levels = new ArrayList<>();
    while (level.find()) {
      String quoted = level.group(1);
      levels.add(checked(quoted == null ? Names.trim(level.group(2)) : quoted.replace("``", "`")));
      if (level.group(3).isEmpty()) {
        return levels;
      }
    }
    throw new IllegalArgumentException(
        "has an empty part or an unpaired backtick: '" + dotted + "'");
  }

  /** Reads a name of one part: a catalog's or a table's. */
  public static String parsePart(String name) {
    List<String> parts = parse(name).levels();
    if (parts.size() > 1) {
      throw new IllegalArgumentException(
          "must be a single name, but is '"
              + name
              + "'; put it in backticks if the dot is part of it");
    }
    return parts.get(0);
  }

  /** Writes one part so that {@link #parsePart} reads it back. */
  public static String quote(String part) {
    boolean plain = !part.contains(".") && !part.contains("`") && part.equals(Names.trim(part));
    return plain ? part : "`" + part.replace("`", "``") + "`";
  }

  private static String checked(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("must not be empty");
    }
    Limit.NAME.check(name);
    // File-based catalogs turn names into paths.
    if (name.contains("/") || name.equals("..") || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "must not be '..', or hold a slash or a control character");
    }
    return name;
  }

  @JsonValue
  @Override
  public String toString() {
    return levels.stream().map(Namespace::quote).collect(Collectors.joining("."));
  }
}
