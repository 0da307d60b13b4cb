/** The upkeep of Iceberg tables in place, on request or when they are written. */
package dev.tarn.upkeep;
