package dev.tarn.contract.input;

import java.util.Locale;

/** Patterns in which * is any text and ? any character. Letter case is ignored. */
public final class Globs {
  private Globs() {}

  /** Takes at most the product of the two lengths, where a regular expression could take years. */
  public static boolean matches(String glob, String name) {
    int[] text = name.toLowerCase(Locale.ROOT).codePoints().toArray();
    // Whether the pattern so far matches the text's first i characters.
    boolean[] reached = new boolean[text.length + 1];
    reached[0] = true;
    for (int wanted : glob.toLowerCase(Locale.ROOT).codePoints().toArray()) {
      boolean[] next = new boolean[reached.length];
      next[0] = reached[0] && wanted == '*';
      for (int i = 1; i < next.length; i++) {
        next[i] =
            wanted == '*'
                ? reached[i] || next[i - 1]
                : reached[i - 1] && (wanted == '?' || wanted == text[i - 1]);
      }
      reached = next;
    }
    return reached[text.length];
  }
}
