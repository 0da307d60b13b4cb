package dev.tarn.contract.conversion;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that stay with a CoW table, as far as a job or an entry names them. {@link
 * ConversionInput} describes each.
 *
 * @param primaryKey empty if it is not named, as the other lists are. The rest are null then
 * @param reset the options that go back to their defaults
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PairOptions(
    @Nullable Method method,
    @Nullable Deletes deletes,
    @Nullable Double rewriteAbove,
    @Nullable Duration retain,
    @Nullable Integer retainCount,
    @Nullable Boolean mergeSmallFiles,
    List<String> primaryKey,
    List<String> columns,
    List<String> excludeColumns,
    @Nullable String branch,
    List<String> tags,
    List<PairOption> reset) {
  public static final Duration DEFAULT_RETAIN = Duration.ofHours(24);

  public static final PairOptions NONE = showing(List.of(), List.of(), null, List.of());

  public PairOptions {
    primaryKey = List.copyOf(requireNonNullElse(primaryKey, List.of()));
    columns = List.copyOf(requireNonNullElse(columns, List.of()));
    excludeColumns = List.copyOf(requireNonNullElse(excludeColumns, List.of()));
    tags = List.copyOf(requireNonNullElse(tags, List.of()));
    reset = requireNonNullElse(reset, List.<PairOption>of()).stream().distinct().sorted().toList();
    if (retain != null && retain.isNegative()) {
      throw new IllegalArgumentException("Cannot retain snapshots for a negative time");
    }
  }

  /** Options that name only what the CoW table shows of its source. */
  public static PairOptions showing(
      List<String> columns,
      List<String> excludeColumns,
      @Nullable String branch,
      List<String> tags) {
    return new PairOptions(
        null,
        null,
        null,
        null,
        null,
        null,
        List.of(),
        columns,
        excludeColumns,
        branch,
        tags,
        List.of());
  }

  /** Whether the option is given a value, or is reset. */
  public boolean names(PairOption option) {
    return hasValue(option) || reset.contains(option);
  }

  boolean hasValue(PairOption option) {
    return switch (option) {
      case METHOD -> method != null;
      case DELETES -> deletes != null;
      case REWRITE_ABOVE -> rewriteAbove != null;
      case RETAIN -> retain != null;
      case RETAIN_COUNT -> retainCount != null;
      case MERGE_SMALL_FILES -> mergeSmallFiles != null;
      case PRIMARY_KEY -> !primaryKey.isEmpty();
      case COLUMNS -> !columns.isEmpty();
      case EXCLUDE_COLUMNS -> !excludeColumns.isEmpty();
      case BRANCH -> branch != null;
      case TAGS -> !tags.isEmpty();
    };
  }

  /** Whether it has a list of columns. Either list replaces the other. */
  public boolean choosesColumns() {
    return !columns.isEmpty() || !excludeColumns.isEmpty();
  }

  /** The list of columns, whichever form it has. */
  public List<String> listedColumns() {
    return columns.isEmpty() ? excludeColumns : columns;
  }

  /** The name of the field that holds the list of columns. */
  public String columnsField() {
    return columns.isEmpty() ? "excludeColumns" : "columns";
  }

  /** Why the method that is named cannot take the list of columns, or null. */
  @Nullable String faultOfColumns() {
    Method wanted = wantedMethod();
    return choosesColumns() && wanted != null && wanted != Method.MIRROR
        ? "applies only to MIRROR, but the method is " + wanted
        : null;
  }

  private boolean decides(PairOption option) {
    boolean ofColumns = option == PairOption.COLUMNS || option == PairOption.EXCLUDE_COLUMNS;
    return names(option) || (ofColumns && choosesColumns());
  }

  /** These options, and the other's where these name none. */
  public PairOptions over(PairOptions other) {
    Function<PairOption, PairOptions> winner = option -> decides(option) ? this : other;
    return new PairOptions(
        winner.apply(PairOption.METHOD).method,
        winner.apply(PairOption.DELETES).deletes,
        winner.apply(PairOption.REWRITE_ABOVE).rewriteAbove,
        winner.apply(PairOption.RETAIN).retain,
        winner.apply(PairOption.RETAIN_COUNT).retainCount,
        winner.apply(PairOption.MERGE_SMALL_FILES).mergeSmallFiles,
        winner.apply(PairOption.PRIMARY_KEY).primaryKey,
        winner.apply(PairOption.COLUMNS).columns,
        winner.apply(PairOption.EXCLUDE_COLUMNS).excludeColumns,
        winner.apply(PairOption.BRANCH).branch,
        winner.apply(PairOption.TAGS).tags,
        Stream.of(PairOption.values())
            .filter(option -> winner.apply(option).reset.contains(option))
            .toList());
  }

  /** The method that the pair is to have, or null if it keeps its own. */
  public @Nullable Method wantedMethod() {
    return reset.contains(PairOption.METHOD) ? Method.DEFAULT : method;
  }

  /** Whether a pair of that method can be synced with these options. Any can become a mirror. */
  public boolean suit(Method current) {
    return wantedMethod() == null || wantedMethod() == current || wantedMethod() == Method.MIRROR;
  }

  /** Whether the run drops all history. A {@code retain} of zero does not stay with the table. */
  public boolean dropsHistory() {
    return retain != null && retain.isZero();
  }
}
