package dev.tarn.iceberg.convert.cow;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.PairOption;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code branch} and {@code tags}: which of its source's refs a CoW table shows.
 *
 * @param tags glob patterns
 */
public record SourceRefs(String branch, List<String> tags) {
  public static final SourceRefs MAIN = new SourceRefs(SnapshotRef.MAIN_BRANCH, List.of());

  private static final String BRANCH = "tarn.branch";
  private static final String TAGS = "tarn.tags";

  /** Takes what the request names, and otherwise what the CoW table has, if there is one. */
  public static SourceRefs of(PairOptions named, @Nullable TableMetadata cow) {
    String branch =
        cow == null || named.names(PairOption.BRANCH)
            ? named.branch()
            : cow.properties().get(BRANCH);
    List<String> tags =
        cow == null || named.names(PairOption.TAGS)
            ? named.tags()
            : KeptOptions.read(cow, TAGS, "tags", KeptOptions::names);
    return new SourceRefs(
        requireNonNullElse(branch, MAIN.branch), requireNonNullElse(tags, List.of()));
  }

  public boolean isOnMain() {
    return branch.equals(MAIN.branch);
  }

  /**
   * Returns the source with the branch as its head. A branch that is gone must not empty the CoW
   * table.
   */
  LoadedTable onBranch(LoadedTable source) {
    SnapshotRef ref = source.metadata().ref(branch);
    if (!isOnMain() && (ref == null || ref.isTag())) {
      throw ErrorCode.BAD_OPTIONS.because(
          ref == null
              ? "it has no branch '%s'. Create it, or give another branch.".formatted(branch)
              : "'%s' is a tag of it, not a branch. Give it in tags.".formatted(branch));
    }
    return source.at(branch);
  }

  /** The ids of the snapshots that the source's matching tags name. Tarn's pins never match. */
  public SortedMap<String, Long> tagsOf(TableMetadata source) {
    return SourceVersion.tagsOf(source, tags);
  }

  /** A digest of all that a CoW table with these options takes from the source. */
  public String versionOf(LoadedTable source) {
    return SourceVersion.of(source.at(branch), tagsOf(source.metadata()));
  }

  /** Stores only what differs from the default. */
  TableMetadata applyTo(TableMetadata cow) {
    Map<String, String> wanted = new HashMap<>();
    if (!isOnMain()) {
      wanted.put(BRANCH, branch);
    }
    if (!tags.isEmpty()) {
      wanted.put(TAGS, KeptOptions.toJson(tags));
    }
    return CowProperties.with(cow, wanted, Set.of(BRANCH, TAGS)::contains);
  }
}
