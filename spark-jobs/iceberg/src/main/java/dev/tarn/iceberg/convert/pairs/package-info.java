/** What a job learns of its pairs before it syncs any: renamed sources, and unknown columns. */
package dev.tarn.iceberg.convert.pairs;
