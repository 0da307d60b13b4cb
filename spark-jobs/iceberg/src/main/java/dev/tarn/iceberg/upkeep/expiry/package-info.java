/** Expires a table's snapshots, and deletes the files that only they list. */
package dev.tarn.iceberg.upkeep.expiry;
