package dev.tarn.contract.oms;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** Delta tables that a store follows. */
public record OmsSource(
    @JsonPropertyDescription(
            "A database (* matches several), a database.table, a table's path, or folder/** for every table below.")
        String path,
    @JsonPropertyDescription(
            "What one stream watches: the table (-1), its folder's tables (0), or those of the folder's siblings too (1).")
        int wildCardLevel,
    @JsonPropertyDescription("Keeps these tables out of the store, whatever other sources say.")
        boolean skipProcessing) {}
