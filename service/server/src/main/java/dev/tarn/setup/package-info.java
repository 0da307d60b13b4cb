/** The stores and schedules as one document, which can be exported, compared and applied. */
package dev.tarn.setup;
