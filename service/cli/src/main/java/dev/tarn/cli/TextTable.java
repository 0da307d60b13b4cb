package dev.tarn.cli;

import dev.tarn.contract.input.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/**
 * Text in aligned columns, with one row for each item. Nothing is cut: the columns for which a line
 * has no room go below each row, as "HEADING: value". So add the most telling columns first.
 */
final class TextTable<T> {
  static final int WIDTH = Math.max(80, NumberUtils.toInt(System.getenv("TARN_COLUMNS"), 120));

  /** A script that reads the output wants each row on one line. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal came after JDK 21.
  private static final boolean IS_READ_BY_A_PERSON =
      System.console() != null || System.getenv("TARN_COLUMNS") != null;

  private static final String GAP = "  ";
  private static final String NONE = "-";
  private static final int LEAST_ROOM_TO_WRAP = 50;

  private final List<T> items;
  private final List<Column> columns = new ArrayList<>();
  private boolean fits = IS_READ_BY_A_PERSON;

  private record Column(String heading, List<String> cells, boolean wraps) {
    int width() {
      return Math.max(heading.length(), cells.stream().mapToInt(String::length).max().orElse(0));
    }
  }

  private TextTable(List<T> items) {
    this.items = items;
  }

  static <T> TextTable<T> of(List<T> items) {
    return new TextTable<>(items);
  }

  /** Adds a column. A null value is shown as a dash. */
  TextTable<T> column(String heading, Function<T, @Nullable Object> value) {
    return add(heading, value, true);
  }

  /** Adds a column of statements to copy, which a line break could spoil. */
  TextTable<T> code(String heading, Function<T, @Nullable Object> value) {
    return add(heading, value, false);
  }

  private TextTable<T> add(String heading, Function<T, @Nullable Object> value, boolean wraps) {
    Stream<String> cells = items.stream().map(item -> Objects.toString(value.apply(item), NONE));
    columns.add(
        new Column(
            heading,
            cells.map(cell -> Printable.line(cell.replaceAll("[\\t\\n\\r]+", " "))).toList(),
            wraps));
    return this;
  }

  /** Adds a column unless all of its values are null. */
  TextTable<T> columnIfAny(String heading, Function<T, @Nullable Object> value) {
    return items.stream().anyMatch(item -> value.apply(item) != null)
        ? column(heading, value)
        : this;
  }

  /** Adds a column of the service's messages. */
  TextTable<T> messages(String heading, Function<T, @Nullable String> message) {
    return column(heading, item -> FlagWords.in(Objects.toString(message.apply(item), "")));
  }

  /** Keeps to the width in a pipe too. */
  TextTable<T> alwaysFitting() {
    fits = true;
    return this;
  }

  /** The table, or no text at all if it has no rows. */
  String unlessEmpty() {
    return items.isEmpty() ? "" : toString();
  }

  @Override
  public String toString() {
    List<Integer> widths = widthsThatFit();
    StringBuilder text = new StringBuilder(line(widths, Column::heading));
    for (int i = 0; i < items.size(); i++) {
      int row = i;
      Function<Column, String> cell = column -> column.cells().get(row);
      text.append(line(widths, cell));
      text.append(below(columns.subList(widths.size(), columns.size()), cell));
    }
    return text.toString();
  }

  /** The widths of the leading columns that share a line. The table's last column may wrap. */
  private List<Integer> widthsThatFit() {
    List<Integer> widths = new ArrayList<>();
    int room = fits ? WIDTH : Integer.MAX_VALUE;
    for (Column column : columns) {
      int width = column.width();
      if (width > room && !widths.isEmpty()) {
        if (widths.size() == columns.size() - 1 && column.wraps() && room >= LEAST_ROOM_TO_WRAP) {
          widths.add(room);
        }
        break;
      }
      widths.add(width);
      room -= width + GAP.length();
    }
    return widths;
  }

  private String line(List<Integer> widths, Function<Column, String> cell) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.size(); i++) {
      String text = wrap(cell.apply(columns.get(i)), widths.get(i), line.length());
      line.append(StringUtils.rightPad(text, widths.get(i))).append(GAP);
    }
    return line.toString().stripTrailing() + "\n";
  }

  private static String below(List<Column> rest, Function<Column, String> cell) {
    List<String> lines = new ArrayList<>();
    for (Column column : rest) {
      String value = cell.apply(column);
      if (value.isEmpty() || value.equals(NONE)) {
        continue;
      }
      String field = GAP + column.heading() + ": " + value;
      int last = lines.size() - 1;
      if (last >= 0 && lines.get(last).length() + field.length() <= WIDTH) {
        lines.set(last, lines.get(last) + field);
      } else {
        lines.add(column.wraps() ? fit(field) : field);
      }
    }
    return lines.isEmpty() ? "" : String.join("\n", lines) + "\n";
  }

  /** Wraps a line that is too long, and indents what follows a little further. */
  static String fit(String line) {
    String text = line.stripLeading();
    String margin = line.substring(0, line.length() - text.length());
    int indent = margin.length() + GAP.length();
    return line.length() <= WIDTH ? line : margin + wrap(text, WIDTH - indent, indent);
  }

  /** A name or a path that is longer than the width stays whole, so that it can be copied. */
  private static String wrap(String text, int width, int indent) {
    return text.length() <= width
        ? text
        : WordUtils.wrap(text, width, "\n" + " ".repeat(indent), false);
  }
}
