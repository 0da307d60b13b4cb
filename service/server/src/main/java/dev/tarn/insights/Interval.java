package dev.tarn.insights;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The length of the periods of a time series. Periods are in UTC, and weeks start on Monday. */
enum Interval {
  MINUTE,
  HOUR,
  DAY,
  WEEK,
  MONTH;

  boolean isWholeDays() {
    return compareTo(DAY) >= 0;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
