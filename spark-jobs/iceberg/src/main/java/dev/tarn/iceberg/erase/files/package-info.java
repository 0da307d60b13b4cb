/** Removes values from the places that an expiry does not reach. */
package dev.tarn.iceberg.erase.files;
