/** Gives a CoW table the tags of its source. */
package dev.tarn.iceberg.convert.tags;
