package dev.tarn.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as a {@link TextTable} shows them. */
final class Cells {
  private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
  private static final int FEW = 3;

  private Cells() {}

  /** Three digits and a decimal unit, as in the console. */
  static @Nullable String size(@Nullable Long bytes) {
    if (bytes == null) {
      return null;
    }
    BigDecimal rounded = new BigDecimal(bytes, new MathContext(3));
    int power = (rounded.precision() - rounded.scale() - 1) / 3;
    return rounded.movePointLeft(3 * power).stripTrailingZeros().toPlainString()
        + " "
        + UNITS.get(power);
  }

  static @Nullable String percent(@Nullable Double share) {
    if (share == null) {
      return null;
    }
    long percent = Math.round(share * 100);
    return percent == 0 && share > 0 ? "<1%" : percent + "%";
  }

  static @Nullable String time(@Nullable OffsetDateTime time) {
    return time == null ? null : time.toInstant().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static @Nullable String firstFew(List<String> items) {
    return items.size() <= FEW ? list(items) : list(items.subList(0, FEW)) + ", ...";
  }

  static String scopes(List<String> scopes) {
    return scopes.isEmpty() ? "*" : String.join(", ", scopes);
  }

  static @Nullable String list(List<String> items) {
    return items.isEmpty() ? null : String.join(", ", items);
  }
}
