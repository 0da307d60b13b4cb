/**
 * Reads, sorts and writes the rows of a store's tables with plain Spark tasks. Planning a Spark SQL
 * query takes longer than a small refresh's whole work.
 */
@NullMarked
package dev.tarn.oms.rows;

import org.jspecify.annotations.NullMarked;
