/** The route on which watchers report commits. Conversions and upkeep act on them. */
package dev.tarn.watch;
