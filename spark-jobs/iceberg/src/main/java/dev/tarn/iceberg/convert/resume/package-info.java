/**
 * Keeps the finished copies of a first sync that dies or starts again, for the next one to publish.
 */
package dev.tarn.iceberg.convert.resume;
