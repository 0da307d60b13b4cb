package dev.tarn.cli;

import java.util.List;

/** Writes commands that can be pasted into a POSIX shell. */
final class Shell {
  private static final String CONTINUED = " \\";

  private Shell() {}

  static String quote(String word) {
    return word.matches("[\\w@%+:,./-][\\w@%+:,./=-]*")
        ? word
        : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Joins parts that are quoted already, and continues a line that would be too long. */
  static String command(List<String> parts) {
    StringBuilder text = new StringBuilder(parts.get(0));
    for (String part : parts.subList(1, parts.size())) {
      int used = text.length() - text.lastIndexOf("\n");
      boolean fits = used + part.length() + CONTINUED.length() <= TextTable.WIDTH;
      text.append(fits ? " " : CONTINUED + "\n  ").append(part);
    }
    return text.toString();
  }
}
