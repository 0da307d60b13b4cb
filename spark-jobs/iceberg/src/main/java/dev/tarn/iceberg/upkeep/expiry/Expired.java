package dev.tarn.iceberg.upkeep.expiry;

import org.jspecify.annotations.Nullable;

/**
 * What an expiry removed. A dry run counts no files.
 *
 * @param note a sentence for the result, if something keeps a whole history from expiring
 */
public record Expired(int snapshots, long filesDeleted, @Nullable String note) {}
