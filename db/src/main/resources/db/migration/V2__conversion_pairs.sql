-- Each CoW table and its source. Rows outlive the jobs that wrote them.
CREATE TABLE conversion_pair (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    engine             text NOT NULL,
    catalog            text NOT NULL,
    cow_schema         text NOT NULL,
    cow_table          text NOT NULL,
    mor_schema         text NOT NULL,
    mor_table          text NOT NULL,
    method             text NOT NULL,
    last_synced_at     timestamptz,
    source_snapshot_id text,
    oldest_pin_at      timestamptz,
    last_job_id        uuid NOT NULL,
    last_error_code    text,
    last_error_message text,
    last_error_at      timestamptz,
    UNIQUE (engine, catalog, cow_schema, cow_table)
);
