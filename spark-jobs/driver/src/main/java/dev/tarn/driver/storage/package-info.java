/** Tells what a failure of storage or of a cloud's service means, whichever client reports it. */
package dev.tarn.driver.storage;
