/** Judges which snapshots hold removed values, and what keeps them. It changes nothing. */
package dev.tarn.iceberg.erase.check;
