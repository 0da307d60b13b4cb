package dev.tarn.iceberg.upkeep;

import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.upkeep.commit.SourceCommits;
import org.jspecify.annotations.Nullable;

/** Adds up what the passes over one table have written and committed. */
final class Progress {

  private long filesRewritten;
  private long deleteFilesDropped;
  private long bytesLanded;
  private long bytesSpent;
  private int commits;

  void wrote(long dataBytes) {
    bytesSpent += dataBytes;
  }

  void landed(SourceCommits.Result part) {
    if (part.committed()) {
      commits++;
      filesRewritten +=
          part.rewrites().stream().mapToLong(rewrite -> rewrite.group().selections().size()).sum();
      deleteFilesDropped += part.cleanup().unneeded().size();
      bytesLanded += Listed.bytesOf(GroupOutput.filesOf(part.rewrites())) + part.deleteBytes();
      bytesSpent += part.deleteBytes();
    }
  }

  int commits() {
    return commits;
  }

  /** Includes the files that were lost to a conflict or a failure. */
  long bytesSpent() {
    return bytesSpent;
  }

  UpkeepReport report(FileTotals before, FileTotals after, @Nullable String deferred) {
    return new UpkeepReport(
        before, after, filesRewritten, deleteFilesDropped, bytesLanded, commits, deferred);
  }
}
