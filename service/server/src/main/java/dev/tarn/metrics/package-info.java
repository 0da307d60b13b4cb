/** What Prometheus reads: all metrics, or those within a caller's scopes. */
package dev.tarn.metrics;
