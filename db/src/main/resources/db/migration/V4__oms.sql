-- The operational metrics stores that were declared through the API.
CREATE TABLE oms_store (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name             text NOT NULL UNIQUE,
    engine           text NOT NULL,
    base_location    text NOT NULL,
    db_name          text NOT NULL,
    -- The two above as one path, however a request divides it.
    folder           text NOT NULL,
    snapshots        text NOT NULL,
    sources          jsonb NOT NULL,
    -- The store in the lake that the rows below came from. A reset gives it another id.
    lake_id          text,
    -- The ingest version up to which oms_commit has every commit.
    reported_through bigint NOT NULL DEFAULT 0,
    updated_by       text NOT NULL,
    updated_at       timestamptz NOT NULL DEFAULT now(),
    UNIQUE (engine, folder)
);

-- This table and the next are copies of what the lake holds. The next process job fills in what is missing.
CREATE TABLE oms_table (
    store_id       bigint NOT NULL REFERENCES oms_store ON DELETE CASCADE,
    puid           text NOT NULL,
    seq            bigint GENERATED ALWAYS AS IDENTITY,
    path           text NOT NULL,
    qualified_name text,
    -- A table with no name goes by its folder, and its database by the folder above.
    database       text NOT NULL GENERATED ALWAYS AS (coalesce(
        split_part(qualified_name, '.', 1), regexp_replace(substring(path FROM '([^/]*)/[^/]*$'), '\.db$', ''), '')) STORED,
    name           text NOT NULL GENERATED ALWAYS AS (coalesce(
        substring(qualified_name FROM '\.(.*)$'), substring(path FROM '[^/]*$'))) STORED,
    error_code     text,
    error          text,
    -- When a job found its log missing.
    gone_at        timestamptz,
    PRIMARY KEY (store_id, puid)
);
CREATE INDEX oms_table_order ON oms_table (store_id, seq);

-- A figure that the table's writer did not record is null.
CREATE TABLE oms_commit (
    store_id             bigint NOT NULL REFERENCES oms_store ON DELETE CASCADE,
    puid                 text NOT NULL,
    incarnation          integer NOT NULL,
    version              bigint NOT NULL,
    timestamp            timestamptz NOT NULL,
    operation            text,
    operation_parameters jsonb NOT NULL,
    operation_metrics    jsonb NOT NULL,
    "user"               text,
    cluster              text,
    engine               text,
    duration_ms          bigint,
    data_change          boolean NOT NULL,
    files_added          bigint NOT NULL,
    bytes_added          bigint NOT NULL,
    rows_added           bigint,
    bytes_written        bigint NOT NULL,
    rows_written         bigint,
    files_removed        bigint NOT NULL,
    bytes_removed        bigint,
    rows_removed         bigint,
    num_files            bigint,
    total_bytes          bigint,
    num_rows             bigint,
    small_files          bigint,
    surplus_files        bigint,
    hidden_rows          bigint,
    partition_columns    jsonb NOT NULL,
    clustering_columns   jsonb NOT NULL,
    PRIMARY KEY (store_id, puid, incarnation, version)
);
CREATE INDEX oms_commit_by_time ON oms_commit (store_id, timestamp);
CREATE INDEX oms_commit_upkeep ON oms_commit (store_id, puid, incarnation, version)
    WHERE operation IN ('OPTIMIZE', 'VACUUM END');
