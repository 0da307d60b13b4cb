package dev.tarn.contract.conversion;

/**
 * The service's copy of what a CoW table shows of its source. It counts only if the table has to be
 * made, so that a drop outside Tarn or a failed first sync lets no left-out column in.
 */
public record LastOptions(TableName target, PairOptions options) {}
