/** Surveys: what converting each table would take, told from its metadata alone. */
package dev.tarn.iceberg.survey;
