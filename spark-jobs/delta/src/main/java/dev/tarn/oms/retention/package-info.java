/**
 * Removes expired and forgotten history from a store, and the files that its tables no longer need.
 */
@NullMarked
package dev.tarn.oms.retention;

import org.jspecify.annotations.NullMarked;
