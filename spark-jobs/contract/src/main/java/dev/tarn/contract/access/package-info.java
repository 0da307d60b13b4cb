/** What a caller may reach, as both the service and its drivers check it. */
package dev.tarn.contract.access;
