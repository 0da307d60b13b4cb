package dev.tarn.contract.conversion;

/** What a driver tells the service of each entry of a batch file, which only it can read. */
public record BatchEntry(SyncEntry entry) {}
