/** The spec and the results of an erasure. */
package dev.tarn.contract.erasure;
