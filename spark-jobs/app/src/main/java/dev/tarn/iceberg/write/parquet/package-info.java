/** Copies the values of a Parquet file without building rows. */
package dev.tarn.iceberg.write.parquet;
