package dev.tarn.oms.ingest;

import java.util.List;
import java.io.Serializable;

/**
 * A commit, or all parts of a checkpoint, as they were listed.
 *
 * @param names the files' names in the log's folder
 */
record LogEntry(long version, List<String> names, long size, long modified) implements Serializable {}
