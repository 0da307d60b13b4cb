/** Makes a table quick to read, in place: applies its deletes and merges its small files. */
package dev.tarn.iceberg.upkeep;
