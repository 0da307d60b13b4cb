package dev.tarn.cli;

import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.contract.input.Sizes;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values as a {@link TextTable} shows them. */
final class Cells {

  private static final int FEW = 3;

  private Cells() {}

  static @Nullable String size(@Nullable Long bytes) {
    return bytes == null ? null : Sizes.format(bytes);
  }

  /** A figure before and after, or once if it stayed. */
  static @Nullable Object change(@Nullable Object before, @Nullable Object after) {
    return after == null || after.equals(before) ? before : before + " -> " + after;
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

  /** A lag in the two largest units, or in tenths of a second while it is short. */
  static @Nullable String lag(@Nullable Double seconds) {
    if (seconds == null) {
      return null;
    }
    Duration lag = Duration.ofSeconds(Math.round(seconds));
    if (lag.toDays() > 0) {
      return lag.toDays() + "d" + lag.toHoursPart() + "h";
    } else if (lag.toHours() > 0) {
      return lag.toHours() + "h" + lag.toMinutesPart() + "m";
    } else if (lag.toMinutes() > 0) {
      return lag.toMinutes() + "m" + lag.toSecondsPart() + "s";
    }
    return seconds == 0 ? "0s" : String.format(Locale.ROOT, "%.1fs", seconds);
  }

  static @Nullable String shows(ConvertedTable pair) {
    return shows(pair.getColumns(), pair.getExcludeColumns(), pair.getBranch(), pair.getTags());
  }

  static @Nullable String shows(ConversionResult result) {
    return shows(
        result.getColumns(), result.getExcludeColumns(), result.getBranch(), result.getTags());
  }

  /** What a CoW table shows of its source. Null for all columns of main, and no tags. */
  private static @Nullable String shows(
      @Nullable List<String> columns,
      @Nullable List<String> excluded,
      @Nullable String branch,
      @Nullable List<String> tags) {
    String text =
        Stream.of(
                labelled("only", columns),
                labelled("without", excluded),
                branch == null ? null : "branch " + branch,
                labelled("tags", tags))
            .filter(Objects::nonNull)
            .collect(Collectors.joining("; "));
    return text.isEmpty() ? null : text;
  }

  private static @Nullable String labelled(String label, @Nullable List<String> names) {
    return names == null || names.isEmpty() ? null : label + " " + firstFew(names);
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
