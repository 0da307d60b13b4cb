package dev.tarn.iceberg.convert.cow;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOption;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and stores the options {@code deletes} and {@code rewriteAbove}, which stay in a CoW
 * table's properties until a request names others.
 */
final class DeleteOptions {
  static final String KIND = "tarn.deletes";
  static final String REWRITE_ABOVE = "tarn.rewrite-above";

  private DeleteOptions() {}

  /** Takes what the request names, and otherwise what the table has. Refuses what cannot work. */
  static DeletePolicy choose(
      SyncOptions options, Method method, @Nullable LoadedTable cow, LoadedTable source) {
    DeletePolicy policy =
        method == Method.CDC ? DeletePolicy.DEFAULT : namedOrStored(options.pair(), cow);
    if (options.compactSource() && !policy.rewrites()) {
      throw ErrorCode.BAD_OPTIONS.because(
          "its CoW table has deletes %s, and compactSource needs REWRITE. Give deletes REWRITE, or leave compactSource out."
              .formatted(policy.kind()));
    }
    if (policy.kind() == Deletes.POSITIONS) {
      requireOlderFormat(source, "it");
      if (CowLayout.hasNewerTypes(source.metadata().schema())) {
        throw noPositions("a type of its columns needs");
      }
      if (cow != null) {
        requireOlderFormat(cow, cow.name().toString());
      }
    }
    return policy;
  }

  /** Returns only what differs from the default. */
  static Map<String, String> toProperties(DeletePolicy policy) {
    Map<String, String> properties = new HashMap<>();
    if (!policy.rewrites()) {
      properties.put(KIND, policy.kind().name());
    }
    if (policy.rewriteAbove() != DeletePolicy.DEFAULT.rewriteAbove()) {
      properties.put(REWRITE_ABOVE, String.valueOf(policy.rewriteAbove()));
    }
    return properties;
  }

  private static DeletePolicy namedOrStored(PairOptions named, @Nullable LoadedTable cow) {
    Deletes kind =
        cow == null || named.names(PairOption.DELETES)
            ? named.deletes()
            : KeptOptions.read(cow.metadata(), KIND, "deletes", Deletes::valueOf);
    Double share =
        cow == null || named.names(PairOption.REWRITE_ABOVE)
            ? named.rewriteAbove()
            : KeptOptions.read(cow.metadata(), REWRITE_ABOVE, "rewriteAbove", Double::valueOf);
    return new DeletePolicy(
        requireNonNullElse(kind, DeletePolicy.DEFAULT.kind()),
        requireNonNullElse(share, DeletePolicy.DEFAULT.rewriteAbove()));
  }

  private static void requireOlderFormat(LoadedTable table, String subject) {
    if (!DeletePolicy.takesPositions(table)) {
      throw noPositions(subject + " has");
    }
  }

  private static TableFailure noPositions(String who) {
    return ErrorCode.BAD_OPTIONS.because(
        who
            + " format 3, which takes no position delete files. Give deletes VECTORS or REWRITE in place of POSITIONS.");
  }
}
