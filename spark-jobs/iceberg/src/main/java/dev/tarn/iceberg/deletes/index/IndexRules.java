package dev.tarn.iceberg.deletes.index;

import java.util.Set;

/**
 * What one run may do with a key index.
 *
 * @param startsAnew whether it may use nothing of what is there
 * @param prefix of the names of the files that it writes
 * @param hidden the fields of which the index may hold nothing
 * @param maxRows the most that it may write for one key
 * @param rowsPerKey it writes only if a scan would cost this many rows for each deleted key
 */
public record IndexRules(
    boolean startsAnew, String prefix, Set<Integer> hidden, long maxRows, long rowsPerKey) {}
