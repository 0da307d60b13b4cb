/** Whether a pair, a schedule or a store does its job, as lists and metrics show it. */
package dev.tarn.health;
