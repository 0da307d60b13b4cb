/** Surveys, which say from metadata what converting a table would take. */
package dev.tarn.survey;
