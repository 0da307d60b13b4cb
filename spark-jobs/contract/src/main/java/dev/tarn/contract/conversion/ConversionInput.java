package dev.tarn.contract.conversion;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Freshness;
import dev.tarn.contract.input.Resettable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A conversion as its author wrote it, in a request body or as flags. */
public record ConversionInput(
    @JsonPropertyDescription("The tables and schemas to convert. Give this or syncJson.")
        @Nullable List<SyncInput> syncs,
    @JsonPropertyDescription("The path of a batch file that holds syncs.")
        @Nullable String syncJson,
    @JsonPropertyDescription(
            "MIRROR copies the source's files. REGISTER shares them, so a purge of its table can destroy the source. Naming MIRROR turns any pair into a mirror. Default: the pair's; for a new pair MIRROR, or REGISTER with compactSource.")
        @Resettable
        @Nullable Method method,
    @JsonPropertyDescription(
            "How deleted rows are left out: by REWRITE of their files, by POSITIONS deletes (format 2) or by deletion VECTORS (format 3, for good). REGISTER and MIRROR only. Default: the pair's, at first REWRITE.")
        @Resettable
        @Nullable Deletes deletes,
    @JsonPropertyDescription(
            "With POSITIONS or VECTORS, a file is rewritten once more than this share of its rows is gone, from 0 to 1. Default: the pair's, at first 0.3.")
        @Resettable
        @Nullable Double rewriteAbove,
    @JsonPropertyDescription("How many tables are synced at a time. Default: 4.")
        @Nullable Integer parallelism,
    @JsonPropertyDescription("A folder to which each run adds a Parquet file of its results.")
        @Nullable String outputPath,
    @JsonPropertyDescription(
            "Also commit the rewritten files to the source's main branch. REGISTER only. Default: false.")
        @Nullable Boolean compactSource,
    @JsonPropertyDescription(
            "Merge small files, the earlier copies among them. REGISTER and MIRROR only. Default: the pair's, at first false.")
        @Resettable
        @Nullable Boolean mergeSmallFiles,
    @JsonPropertyDescription(
            "How long a superseded CoW snapshot stays readable. 0s holds for this run only. Default: the pair's; at first 24h, within 10 times the table's size and 500 snapshots.")
        @Resettable
        @Nullable String retain,
    @JsonPropertyDescription(
            "How many superseded CoW snapshots are kept at most, whatever retain says. Default: the pair's, at first none.")
        @Resettable
        @Nullable Integer retainCount,
    @JsonPropertyDescription(
            "Compare both tables' rows before publishing; publish nothing if they differ. Default: false.")
        @Nullable Boolean verify,
    @JsonPropertyDescription("Report what would be rewritten, and change no table. Default: false.")
        @Nullable Boolean dryRun,
    @JsonPropertyDescription(
            "How long a pair may go without a good sync, or a followed pair may lag, before it is STALE. It stays with the pair until a job gives another, or the word default, which leaves it to the pair's schedules.")
        @Nullable String freshness,
    @JsonPropertyDescription(
            "The only columns that the CoW table gets, so a column that is added later stays out. A field of a struct is dotted. It replaces excludeColumns. MIRROR only. Default: the pair's, at first all.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Resettable
        @Nullable List<String> columns,
    @JsonPropertyDescription(
            "The columns of which no byte reaches the CoW table, also after a rename. A field of a struct is dotted. It replaces columns. MIRROR only. Default: the pair's, at first none.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Resettable
        @Nullable List<String> excludeColumns,
    @JsonPropertyDescription(
            "The source's branch that the CoW table shows as its main. Default: the pair's, at first main.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Resettable
        @Nullable String branch,
    @JsonPropertyDescription(
            "Glob patterns of the source's tags that the CoW table gets too. Default: the pair's, at first none.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Resettable
        @Nullable List<String> tags,
    @JsonPropertyDescription(
            "The options of each pair that go back to their defaults. The word default in place of an option's value does the same.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Nullable List<PairOption> reset)
    implements PairInput {

  private static final int DEFAULT_PARALLELISM = 4;
  private static final int MAX_PARALLELISM = 1000;

  /** Returns the spec, or throws with these faults and all that were collected before. */
  public ConversionSpec toSpec(AllowedRoots roots, Faults faults) {
    return toSpec(Method.DEFAULT, roots, faults);
  }

  ConversionSpec toSpec(Method newPairMethod, AllowedRoots roots, Faults faults) {
    if (syncs == null && syncJson == null) {
      faults.add("syncs", "names no tables; give syncs or syncJson");
    } else if (syncs != null && !syncs.isEmpty() && syncJson != null) {
      faults.add("syncJson", "cannot be combined with a list of tables");
    }
    SyncOptions options = options(newPairMethod, faults);
    // Generated clients send an empty list for one that was never set.
    List<SyncEntry> entries =
        syncs == null || (syncs.isEmpty() && syncJson != null)
            ? List.of()
            : SyncInput.validate(syncs, options.pair(), roots, faults);
    String batchFile = faults.parse("syncJson", syncJson, roots::check);
    String output = faults.parse("outputPath", outputPath, roots::check);
    int threads =
        faults.inRange("parallelism", parallelism, 1, MAX_PARALLELISM, DEFAULT_PARALLELISM);
    Duration fresh = faults.parse("freshness", freshness, Freshness::parse);
    faults.throwIfAny();
    return new ConversionSpec(
        entries, batchFile, options, threads, output, fresh, List.of(), List.of(), null);
  }

  /** Whether the job or one of its entries gives a retain of zero. */
  public boolean dropsHistoryOfAny() {
    return Stream.<PairInput>concat(Stream.of(this), Stream.ofNullable(syncs).flatMap(List::stream))
        .filter(Objects::nonNull)
        .anyMatch(input -> input.toOptions(List.of(), new Faults()).dropsHistory());
  }

  private SyncOptions options(Method newPairMethod, Faults faults) {
    PairOptions pair = toOptions(List.of(), faults);
    boolean compacts = Boolean.TRUE.equals(compactSource);
    Method wanted = pair.wantedMethod();
    if (compacts && wanted != null && wanted != Method.REGISTER) {
      faults.add(
          "compactSource", "applies only to REGISTER; " + wanted + " never writes to the source");
    } else if (compacts && deletes != null && deletes != Deletes.REWRITE) {
      faults.add(
          "compactSource",
          "cannot be combined with deletes "
              + deletes
              + ", which leaves deleted rows in their files; use REWRITE");
    }
    if (compacts && pair.choosesColumns()) {
      faults.add(pair.columnsField(), "applies only to MIRROR, but compactSource needs REGISTER");
    }
    return new SyncOptions(
        pair,
        compacts ? Method.REGISTER : newPairMethod,
        compacts,
        Boolean.TRUE.equals(verify),
        Boolean.TRUE.equals(dryRun),
        false);
  }
}
