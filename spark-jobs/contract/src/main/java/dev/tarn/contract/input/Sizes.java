package dev.tarn.contract.input;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Sizes as users read them. */
public final class Sizes {
  private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

  private Sizes() {}

  /** Three digits and a decimal unit, as in the console. */
  public static String format(long bytes) {
    BigDecimal rounded = new BigDecimal(bytes, new MathContext(3));
    int power = (rounded.precision() - rounded.scale() - 1) / 3;
    return rounded.movePointLeft(3 * power).stripTrailingZeros().toPlainString()
        + " "
        + UNITS.get(power);
  }
}
