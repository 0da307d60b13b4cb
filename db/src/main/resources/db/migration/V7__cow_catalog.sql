-- A CoW table may lie in another catalog than its source. From here on, "catalog" is the source's.
ALTER TABLE conversion_pair ADD COLUMN cow_catalog text;
UPDATE conversion_pair SET cow_catalog = catalog;
ALTER TABLE conversion_pair
    ALTER COLUMN cow_catalog SET NOT NULL,
    DROP CONSTRAINT conversion_pair_engine_catalog_cow_schema_cow_table_key,
    ADD UNIQUE (engine, cow_catalog, cow_schema, cow_table);
