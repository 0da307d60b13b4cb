/** Finds columns by the names that a user gives, and leaves some out of a schema. */
package dev.tarn.iceberg.table.columns;
