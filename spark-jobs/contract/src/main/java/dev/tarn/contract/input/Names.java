package dev.tarn.contract.input;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Compares the names of fields and flags the way people type them. */
public final class Names {
  private static final Pattern EDGE_SPACE = Pattern.compile("^[\\h\\v\\uFEFF]+|[\\h\\v\\uFEFF]+$");

  private Names() {}

  /** Drops surrounding white space, including the no-break spaces that pasted text brings. */
  public static String trim(String text) {
    return EDGE_SPACE.matcher(text).replaceAll("");
  }

  /** The form in which morTable, MOR_TABLE and mor-table are one name. */
  public static String fold(String name) {
    return name.replaceAll("[-_\\h\\v]", "").toLowerCase(Locale.ROOT);
  }

  /** Says that a name is unknown, and which known one is nearest. */
  public static String unknown(String kind, String name, Collection<String> known) {
    String folded = fold(name.substring(0, Math.min(name.length(), 100)));
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return known.stream()
        .min(Comparator.comparing(candidate -> distance.apply(folded, fold(candidate))))
        .map(nearest -> "is not a known " + kind + "; did you mean " + nearest + "?")
        .orElse("is not a known " + kind);
  }

  /** The constant that a name stands for, in any letter case. */
  public static <T> T oneOf(T[] constants, String name) {
    return Arrays.stream(constants)
        .filter(constant -> fold(String.valueOf(constant)).equals(fold(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "must be one of " + Arrays.toString(constants) + ", but is '" + name + "'"));
  }

  /** Checks the name that a user gives to something of Tarn's own, such as a token. */
  public static String checkTitle(String name) {
    if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N} ._@-]{0,99}")) {
      throw new IllegalArgumentException("must be 1 to 100 letters, digits, spaces or . _ @ -");
    }
    return name;
  }

  public static String checkStoreName(String name) {
    if (!name.matches("[A-Za-z0-9][\\w-]{0,62}")) {
      throw new IllegalArgumentException(
          "must be at most 63 letters, digits, dashes and underscores, starting with a letter or digit");
    }
    return name;
  }
}
