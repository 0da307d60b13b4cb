package dev.tarn.contract.conversion;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A valid conversion: either its entries, or the path of a batch file that holds them.
 *
 * @param knownPairs the listed pairs that the job may meet, whose source a driver has seen. The
 *     service adds them when an attempt starts
 * @param lastOptions of the listed pairs that choose columns, a branch or tags. Added likewise
 * @param following null unless a commit caused the job
 */
public record ConversionSpec(
    List<SyncEntry> syncs,
    @Nullable String syncJson,
    SyncOptions options,
    int parallelism,
    @Nullable String outputPath,
    @Nullable Duration freshness,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<KnownPair> knownPairs,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LastOptions> lastOptions,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Following following) {
  /**
   * Marks a job of a schedule that follows commits. A table's failure does not repeat such a job,
   * since the schedule retries that table by itself.
   *
   * @param keepWarm how long its driver waits for the next one, at least
   */
  public record Following(Duration keepWarm) {
    private static final Duration KEEP_WARM = Duration.ofMinutes(2);

    /** With a longer minInterval, a new driver costs less than one that waits. */
    private static final Duration LONGEST_WARM_PACE = Duration.ofMinutes(10);

    /** For tables with these minIntervals, in milliseconds. */
    public static Following pacedAt(LongStream paces) {
      return new Following(
          KEEP_WARM.plusMillis(
              paces.filter(pace -> pace <= LONGEST_WARM_PACE.toMillis()).max().orElse(0)));
    }
  }

  /** The job type that carries this spec. */
  public static final String TYPE = "CONVERSION";

  public ConversionSpec {
    syncs = List.copyOf(syncs);
    knownPairs = List.copyOf(requireNonNullElse(knownPairs, List.of()));
    lastOptions = List.copyOf(requireNonNullElse(lastOptions, List.of()));
    if (syncs.isEmpty() == (syncJson == null) || parallelism < 1) {
      throw new IllegalArgumentException(
          "Cannot convert: needs either syncs or syncJson, and a parallelism of 1 or more");
    }
  }

  public ConversionSpec withKnownPairs(List<KnownPair> known) {
    return new ConversionSpec(
        syncs,
        syncJson,
        options,
        parallelism,
        outputPath,
        freshness,
        known,
        lastOptions,
        following);
  }

  public ConversionSpec withLastOptions(List<LastOptions> last) {
    return new ConversionSpec(
        syncs, syncJson, options, parallelism, outputPath, freshness, knownPairs, last, following);
  }

  /** What holds for this CoW table if it has to be made, as far as the job names nothing else. */
  public PairOptions lastOptionsOf(TableName target) {
    return lastOptions.stream()
        .filter(last -> last.target().key().equals(target.key()))
        .map(LastOptions::options)
        .findFirst()
        .orElse(PairOptions.NONE);
  }

  /** The same job on other entries. */
  public ConversionSpec narrowedTo(List<SyncEntry> entries, @Nullable Following how) {
    return new ConversionSpec(
        entries, null, options, parallelism, outputPath, freshness, List.of(), List.of(), how);
  }
}
