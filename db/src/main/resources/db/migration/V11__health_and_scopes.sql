-- A column named "scopes" says what its row may reach; empty is everything. One named "needs" has the keys of the scopes
-- that a caller must hold to see the row. The service fills in "needs" and "works_on" where they are null.
ALTER TABLE api_token ADD COLUMN scopes text[] NOT NULL DEFAULT '{}';

ALTER TABLE job
    ADD COLUMN scopes     text[] NOT NULL DEFAULT '{}',
    ADD COLUMN needs      text[],
    ADD COLUMN works_on   text[],
    -- What lists find its needs by.
    ADD COLUMN terms      text[],
    -- Of the request as it was written. request_hash is of the job that it led to.
    ADD COLUMN input_hash text;
CREATE INDEX job_by_term ON job USING gin (terms);
CREATE INDEX job_undescribed ON job (seq) WHERE needs IS NULL;

ALTER TABLE conversion_pair
    ADD COLUMN freshness_ms bigint,
    ADD COLUMN failures     integer NOT NULL DEFAULT 0,
    ADD COLUMN created_at   timestamptz NOT NULL DEFAULT now();
UPDATE conversion_pair SET created_at = least(last_synced_at, last_error_at, created_at),
    failures = CASE WHEN last_error_at IS NULL THEN 0 ELSE 1 END;

-- The entries of each batch file, as the last job that read it found them.
CREATE TABLE conversion_batch (
    engine  text NOT NULL,
    path    text NOT NULL,
    job_id  uuid NOT NULL,
    entries jsonb NOT NULL
);
CREATE UNIQUE INDEX conversion_batch_place ON conversion_batch (engine, md5(path));

ALTER TABLE schedule
    ADD COLUMN scopes            text[] NOT NULL DEFAULT '{}',
    -- These describe the job as it was last checked.
    ADD COLUMN needs             text[],
    ADD COLUMN works_on          text[],
    ADD COLUMN type              text,
    ADD COLUMN engine            text,
    ADD COLUMN spec              text,
    ADD COLUMN continuous        boolean NOT NULL DEFAULT false,
    -- The longest time between two ticks.
    ADD COLUMN interval_ms       bigint,
    ADD COLUMN last_succeeded_at timestamptz,
    ADD COLUMN failures          integer NOT NULL DEFAULT 0,
    ADD COLUMN failure           text,
    -- The health that its webhook last heard of. Null if the webhook is told of each job instead.
    ADD COLUMN announced_health  text,
    ADD COLUMN created_at        timestamptz NOT NULL DEFAULT now();
UPDATE schedule SET created_at = updated_at,
    last_succeeded_at = (SELECT max(finished_at) FROM job WHERE schedule_id = schedule.id AND state = 'SUCCEEDED');
UPDATE schedule SET (failures, failure) = (
    SELECT count(*), (array_agg('Its last job failed: ' || (error ->> 'message') ORDER BY seq DESC))[1] FROM job
    WHERE schedule_id = schedule.id AND state = 'FAILED' AND finished_at > coalesce(last_succeeded_at, '-infinity'));
UPDATE schedule SET failures = failures + 1, failure = 'Its last tick was refused: ' || last_error WHERE last_error IS NOT NULL;

-- A delivery about a job has that job's id.
ALTER TABLE webhook_delivery RENAME COLUMN job_id TO id;

ALTER TABLE oms_store
    ADD COLUMN scopes            text[] NOT NULL DEFAULT '{}',
    ADD COLUMN freshness         text,
    ADD COLUMN last_refreshed_at timestamptz,
    ADD COLUMN last_failure      jsonb,
    ADD COLUMN failures          integer NOT NULL DEFAULT 0,
    -- The steps that have not succeeded since they failed.
    ADD COLUMN failing_steps     text[] NOT NULL DEFAULT '{}',
    -- Its continuous jobs that have started and not ended.
    ADD COLUMN live_jobs         uuid[] NOT NULL DEFAULT '{}',
    ADD COLUMN created_at        timestamptz NOT NULL DEFAULT now();
CREATE TEMPORARY TABLE store_job ON COMMIT DROP AS
    WITH placed AS MATERIALIZED (
        SELECT id, type, state, error, finished_at, engine,
               spec::json #>> '{store,baseLocation}' AS base_location, spec::json #>> '{store,dbName}' AS db_name
        FROM job WHERE type ^@ 'OMS_')
    SELECT s.id AS store_id, j.id, j.type, j.state, j.error, j.finished_at
    FROM oms_store s JOIN placed j USING (engine, base_location, db_name);
CREATE INDEX ON store_job (store_id, state);
UPDATE oms_store s SET created_at = updated_at,
    last_refreshed_at = (
        SELECT max(finished_at) FROM store_job
        WHERE store_id = s.id AND state = 'SUCCEEDED' AND type IN ('OMS_REFRESH', 'OMS_PROCESS')),
    last_failure = (
        SELECT jsonb_build_object('job_id', id, 'code', error -> 'code', 'message', error -> 'message', 'at', finished_at)
        FROM store_job WHERE store_id = s.id AND state = 'FAILED' ORDER BY finished_at DESC LIMIT 1);
UPDATE oms_store s SET (failures, failing_steps) = (
    SELECT count(*), coalesce(array_agg(DISTINCT replace(substr(type, 5), 'REFRESH', 'INGEST')), '{}') FROM store_job
    WHERE store_id = s.id AND state = 'FAILED' AND finished_at > coalesce(last_refreshed_at, '-infinity'));
