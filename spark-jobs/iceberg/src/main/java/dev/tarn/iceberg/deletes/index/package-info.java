/** An index from keys to rows, so that a few equality deletes need no read of every file. */
package dev.tarn.iceberg.deletes.index;
