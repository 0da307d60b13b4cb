/** Makes the Hive client that Spark ships work with newer metastores. */
package dev.tarn.driver.hive;
