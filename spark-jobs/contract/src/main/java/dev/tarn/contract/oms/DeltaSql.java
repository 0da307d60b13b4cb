package dev.tarn.contract.oms;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The statements that mend a Delta table, as findings show them and upkeep runs them. */
public final class DeltaSql {
  /** Delta logs a nested column with dots, and puts a part that holds a dot in backticks. */
  private static final Pattern PART = Pattern.compile("`([^`]*\\.[^`]*)`|[^.]+");

  private DeltaSql() {}

  public static String optimize(String path, List<String> zorderColumns) {
    return "OPTIMIZE "
        + table(path)
        + (zorderColumns.isEmpty()
            ? ""
            : zorderColumns.stream()
                .map(DeltaSql::column)
                .collect(Collectors.joining(", ", " ZORDER BY (", ")")));
  }

  public static String reorg(String path) {
    return "REORG TABLE " + table(path) + " APPLY (PURGE)";
  }

  /** With no hours, the table's own retention holds. */
  public static String vacuum(String path, @Nullable Long retainHours) {
    return "VACUUM " + table(path) + retain(retainHours);
  }

  /** A VACUUM that considers only the files that a view lists. */
  public static String vacuumOnly(String path, String view, @Nullable Long retainHours) {
    return "VACUUM %s USING INVENTORY (SELECT * FROM %s)%s"
        .formatted(table(path), quoted(view), retain(retainHours));
  }

  public static String table(String path) {
    return "delta." + quoted(path);
  }

  private static String retain(@Nullable Long hours) {
    return hours == null ? "" : " RETAIN " + hours + " HOURS";
  }

  private static String column(String logged) {
    return PART.matcher(logged)
        .results()
        .map(part -> quoted(requireNonNullElse(part.group(1), part.group())))
        .collect(Collectors.joining("."));
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
