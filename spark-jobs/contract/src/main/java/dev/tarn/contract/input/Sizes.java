package dev.tarn.contract.input;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as users read them. */
public final class Sizes {
  private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{1,18}(?:\\.\\d{1,3})?) ?(?:([kmgtp])(i)?)?b?", Pattern.CASE_INSENSITIVE);

  private Sizes() {}

  /** Reads a number of bytes, or a size such as 500MB, 1.5TB or 2GiB. */
  public static long parse(String text) {
    Matcher form = FORM.matcher(text);
    if (form.matches()) {
      int power =
          form.group(2) == null ? 0 : 1 + "kmgtp".indexOf(form.group(2).toLowerCase(Locale.ROOT));
      BigInteger bytes =
          BigDecimal.valueOf(form.group(3) == null ? 1000 : 1024)
              .pow(power)
              .multiply(new BigDecimal(form.group(1)))
              .toBigInteger();
      if (bytes.bitLength() < Long.SIZE) {
        return bytes.longValue();
      }
    }
    throw new IllegalArgumentException(
        "must be a size such as 500MB or 20GB, but is '" + text + "'");
  }

  /** Three digits and a decimal unit, as in the console. */
  public static String format(long bytes) {
    BigDecimal rounded = new BigDecimal(bytes, new MathContext(3));
    int power = (rounded.precision() - rounded.scale() - 1) / 3;
    return rounded.movePointLeft(3 * power).stripTrailingZeros().toPlainString()
        + " "
        + UNITS.get(power);
  }
}
