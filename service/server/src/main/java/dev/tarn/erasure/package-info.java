/** Erasures, which remove deleted rows and dropped columns from storage. */
package dev.tarn.erasure;
