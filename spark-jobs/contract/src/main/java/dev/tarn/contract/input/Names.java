package dev.tarn.contract.input;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Compares the names of fields and flags the way people type them. */
public final class Names {
  private static final String SPACE = "[\\h\\v\\uFEFF]";
  // Without the look-behind, a run of spaces inside a text is scanned again from each of them.
  private static final Pattern EDGE_SPACE =
      Pattern.compile("^" + SPACE + "++|(?<!" + SPACE + ")" + SPACE + "++\\z");
  private static final Pattern SEPARATOR = Pattern.compile("[-_\\h\\v]");
  private static final int MAX_LISTED = 25;

  private Names() {}

  /** Drops surrounding white space, including the no-break spaces that pasted text brings. */
  public static String trim(String text) {
    // A job prints each table's name dozens of times, and the pattern tries every position.
    boolean isTrimmed =
        !text.isEmpty()
            && Character.isLetterOrDigit(text.charAt(0))
            && Character.isLetterOrDigit(text.charAt(text.length() - 1));
    return isTrimmed ? text : EDGE_SPACE.matcher(text).replaceAll("");
  }

  /** The form in which morTable, MOR_TABLE and mor-table are one name. */
  public static String fold(String name) {
    return SEPARATOR.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** Says that a name is unknown, and offers a known one that is near, or else all of a few. */
  public static String unknown(String kind, String name, Collection<String> known) {
    String typed = fold(name.substring(0, Math.min(name.length(), 100)));
    String unknown = "is not a known " + kind;
    return known.stream()
        .filter(candidate -> isNear(typed, fold(candidate)))
        .min(Comparator.comparing(candidate -> edits(typed, fold(candidate))))
        .map(nearest -> unknown + "; did you mean " + nearest + "?")
        .orElseGet(
            () ->
                known.isEmpty() || known.size() > MAX_LISTED
                    ? unknown
                    : unknown + "; expected one of " + String.join(", ", known));
  }

  private static boolean isNear(String typed, String known) {
    int shorter = Math.min(typed.length(), known.length());
    // One slip in about four letters, and three at most.
    int slips = Math.min(3, (shorter + 1) / 4);
    return (Math.abs(typed.length() - known.length()) <= slips && edits(typed, known) <= slips)
        || (shorter >= 3 && (known.startsWith(typed) || typed.startsWith(known)))
        || (shorter >= 4 && known.endsWith(typed));
  }

  private static int edits(String typed, String known) {
    int edits = LevenshteinDistance.getDefaultInstance().apply(typed, known);
    // Levenshtein counts two swapped letters as two edits.
    boolean swapped =
        edits == 2
            && Arrays.equals(typed.chars().sorted().toArray(), known.chars().sorted().toArray());
    return swapped ? 1 : edits;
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
  public static String checkTitle(String given) {
    String name = composed(given);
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

  /** One spelling for a name whose accents may be saved as characters of their own. */
  public static String composed(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC);
  }
}
