/** The spec and the results of a survey of tables. */
package dev.tarn.contract.survey;
