-- The tables whose last erasure was blocked. A row outlives its job, as the removed values do.
CREATE TABLE blocked_erasure (
    engine        text NOT NULL,
    name          text NOT NULL,
    -- Its own name, unless it is a CoW table.
    source        text NOT NULL,
    -- Each as a scope.
    own_schema    text NOT NULL,
    source_schema text NOT NULL,
    job_id        uuid NOT NULL,
    job_scopes    text[] NOT NULL,
    blocked_at    timestamptz NOT NULL DEFAULT now(),
    -- JSON, which may hold what jsonb refuses.
    result        text NOT NULL,
    PRIMARY KEY (engine, name)
);
