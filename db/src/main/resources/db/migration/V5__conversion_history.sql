-- The latest syncs of each pair, one row per job.
CREATE TABLE conversion_sync (
    pair_id bigint NOT NULL REFERENCES conversion_pair ON DELETE CASCADE,
    job_id  uuid NOT NULL,
    seq     bigint GENERATED ALWAYS AS IDENTITY,
    result  text NOT NULL,
    PRIMARY KEY (pair_id, job_id)
);
CREATE INDEX conversion_sync_order ON conversion_sync (pair_id, seq);
