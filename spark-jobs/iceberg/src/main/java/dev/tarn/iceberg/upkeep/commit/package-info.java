/** Commits new files to a table that Tarn did not make, beside its writers and compactors. */
package dev.tarn.iceberg.upkeep.commit;
