/** The spec and the results of the upkeep of Iceberg tables, in place. */
package dev.tarn.contract.upkeep;
