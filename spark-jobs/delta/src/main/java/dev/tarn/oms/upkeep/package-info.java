/** Runs Delta's OPTIMIZE, REORG and VACUUM on the tables in which a store has found something. */
@NullMarked
package dev.tarn.oms.upkeep;

import org.jspecify.annotations.NullMarked;
