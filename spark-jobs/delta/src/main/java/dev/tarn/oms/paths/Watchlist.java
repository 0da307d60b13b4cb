package dev.tarn.oms.paths;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;

/**
 * What ingest follows.
 *
 * @param streams each wildcard with the configured tables under it, in the order that numbers them
 * @param admits whether a table that a wildcard finds may be read
 * @param searches whether a wildcard may look into a folder
 */
public record Watchlist(
    Map<Wildcard, Set<Path>> streams, Predicate<Path> admits, Predicate<Path> searches) {}
