package dev.tarn.cli;

import dev.tarn.contract.input.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Text in aligned columns, with one row for each item. */
final class TextTable<T> {
  private final List<T> items;
  private final List<List<String>> columns = new ArrayList<>();

  private TextTable(List<T> items) {
    this.items = items;
  }

  static <T> TextTable<T> of(List<T> items) {
    return new TextTable<>(items);
  }

  /** Adds a column. A null value is shown as a dash. */
  TextTable<T> column(String heading, Function<T, @Nullable Object> value) {
    List<String> cells = new ArrayList<>(List.of(heading));
    for (T item : items) {
      String text = Objects.toString(value.apply(item), "-");
      cells.add(Printable.line(text.replaceAll("[\\t\\n\\r]+", " ")));
    }
    int width = cells.stream().mapToInt(String::length).max().orElseThrow();
    columns.add(cells.stream().map(cell -> cell + " ".repeat(width - cell.length())).toList());
    return this;
  }

  /** Adds a column unless all of its values are null. */
  TextTable<T> columnIfAny(String heading, Function<T, @Nullable Object> value) {
    return items.stream().anyMatch(item -> value.apply(item) != null)
        ? column(heading, value)
        : this;
  }

  /** The table, or no text at all if it has no rows. */
  String unlessEmpty() {
    return items.isEmpty() ? "" : toString();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (int row = 0; row <= items.size(); row++) {
      StringJoiner line = new StringJoiner("  ");
      for (List<String> column : columns) {
        line.add(column.get(row));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
