/**
 * Removes from storage what a source's current snapshot no longer has, in the source and in its CoW
 * tables, and checks afterwards that nothing which they list still holds it.
 */
package dev.tarn.iceberg.erase;
