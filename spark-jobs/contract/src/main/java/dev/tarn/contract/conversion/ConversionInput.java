package dev.tarn.contract.conversion;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Freshness;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A conversion as its author wrote it, in a request body or as flags. */
public record ConversionInput(
    @JsonPropertyDescription("The tables and schemas to convert. Give this or syncJson.")
        @Nullable List<SyncInput> syncs,
    @JsonPropertyDescription("The path of a batch file that holds syncs.")
        @Nullable String syncJson,
    @JsonPropertyDescription(
            "Default: REGISTER, whose table shares the source's files: a purge of it by PyIceberg or Polaris destroys the source. MIRROR shares none.")
        @Nullable Method method,
    @JsonPropertyDescription(
            "How deleted rows are left out: by REWRITE of their files, by POSITIONS deletes (format 2) or by deletion VECTORS (format 3, for good). REGISTER and MIRROR only. Default: the CoW table's last choice, at first REWRITE.")
        @Nullable Deletes deletes,
    @JsonPropertyDescription(
            "With POSITIONS or VECTORS, a file is rewritten once more than this share of its rows is gone, from 0 to 1. Default: the CoW table's last choice, at first 0.3.")
        @Nullable Double rewriteAbove,
    @JsonPropertyDescription("How many tables are synced at a time. Default: 4.")
        @Nullable Integer parallelism,
    @JsonPropertyDescription("A folder to which each run adds a Parquet file of its results.")
        @Nullable String outputPath,
    @JsonPropertyDescription(
            "Also commit the rewritten files to the source's main branch. REGISTER only. Default: false.")
        @Nullable Boolean compactSource,
    @JsonPropertyDescription(
            "Merge small files, the earlier copies among them. REGISTER and MIRROR only. Default: false.")
        @Nullable Boolean mergeSmallFiles,
    @JsonPropertyDescription("How long a superseded CoW snapshot stays readable. Default: 24h.")
        @Nullable String retain,
    @JsonPropertyDescription(
            "How many superseded CoW snapshots are kept at most, whatever retain says. Default: no limit.")
        @Nullable Integer retainCount,
    @JsonPropertyDescription(
            "Compare both tables' rows before publishing; publish nothing if they differ. Default: false.")
        @Nullable Boolean verify,
    @JsonPropertyDescription("Report what would be rewritten, and change no table. Default: false.")
        @Nullable Boolean dryRun,
    @JsonPropertyDescription(
            "How long a pair may go without a good sync before it is STALE. It stays with the pair until a job gives another, or the word default: twice the interval of the schedule that covers it.")
        @Nullable String freshness) {

  private static final int DEFAULT_PARALLELISM = 4;
  private static final int MAX_PARALLELISM = 1000;

  /** Returns the spec, or throws with these faults and all that were collected before. */
  public ConversionSpec toSpec(AllowedRoots roots, Faults faults) {
    if (syncs == null && syncJson == null) {
      faults.add("syncs", "names no tables; give syncs or syncJson");
    } else if (syncs != null && !syncs.isEmpty() && syncJson != null) {
      faults.add("syncJson", "cannot be combined with a list of tables");
    }
    SyncOptions options = options(faults);
    // Generated clients send an empty list for one that was never set.
    List<SyncEntry> entries =
        syncs == null || (syncs.isEmpty() && syncJson != null)
            ? List.of()
            : SyncInput.validate(syncs, options.method(), roots, faults);
    String batchFile = faults.parse("syncJson", syncJson, roots::check);
    String output = faults.parse("outputPath", outputPath, roots::check);
    int threads =
        faults.inRange("parallelism", parallelism, 1, MAX_PARALLELISM, DEFAULT_PARALLELISM);
    Duration fresh = faults.parse("freshness", freshness, Freshness::parse);
    faults.throwIfAny();
    return new ConversionSpec(entries, batchFile, options, threads, output, fresh);
  }

  private SyncOptions options(Faults faults) {
    SyncOptions defaults = SyncOptions.DEFAULTS;
    SyncOptions options =
        new SyncOptions(
            requireNonNullElse(method, defaults.method()),
            deletes,
            rewriteAbove,
            requireNonNullElse(compactSource, defaults.compactSource()),
            requireNonNullElse(mergeSmallFiles, defaults.mergeSmallFiles()),
            requireNonNullElse(faults.parse("retain", retain, Durations::parse), defaults.retain()),
            retainCount,
            requireNonNullElse(verify, defaults.verify()),
            requireNonNullElse(dryRun, defaults.dryRun()));
    if (options.method() != Method.REGISTER && options.compactSource()) {
      faults.add(
          "compactSource",
          "applies only to REGISTER; " + options.method() + " never writes to the source");
    }
    if (options.method() == Method.CDC && options.mergeSmallFiles()) {
      faults.add("mergeSmallFiles", "applies only to REGISTER and MIRROR");
    }
    checkDeletes(options, faults);
    if (retainCount != null && retainCount < 0) {
      faults.add("retainCount", "must be 0 or more, but is " + retainCount);
    }
    return options;
  }

  private void checkDeletes(SyncOptions options, Faults faults) {
    boolean keepsRows = deletes != null && deletes != Deletes.REWRITE;
    if (options.method() == Method.CDC && keepsRows) {
      faults.add("deletes", deletes + " applies only to REGISTER and MIRROR");
    }
    if (options.method() == Method.REGISTER && options.compactSource() && keepsRows) {
      faults.add(
          "compactSource",
          "cannot be combined with deletes "
              + deletes
              + ", which leaves deleted rows in their files; use REWRITE");
    }
    if (rewriteAbove != null && options.method() == Method.CDC) {
      faults.add("rewriteAbove", "applies only to REGISTER and MIRROR");
    } else if (rewriteAbove != null && (rewriteAbove < 0 || rewriteAbove > 1)) {
      faults.add("rewriteAbove", "must be a share from 0 to 1, but is " + rewriteAbove);
    }
  }
}
