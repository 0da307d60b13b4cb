-- A team is the hash of a caller's scopes. It is empty for the callers who have none.
ALTER TABLE job ADD COLUMN team text NOT NULL DEFAULT '';
ALTER TABLE schedule ADD COLUMN team text NOT NULL DEFAULT '';
UPDATE job SET team = encode(sha256(convert_to(array_to_string(scopes, E'\n'), 'UTF8')), 'hex') WHERE scopes <> '{}';
UPDATE schedule SET team = encode(sha256(convert_to(array_to_string(scopes, E'\n'), 'UTF8')), 'hex') WHERE scopes <> '{}';

-- Whether it holds its slot until it is cancelled or times out.
ALTER TABLE job ADD COLUMN continuous boolean NOT NULL DEFAULT false;
UPDATE job SET continuous = true WHERE timeout_ms IS NULL;
DROP INDEX job_endless;
CREATE INDEX job_endless ON job (engine) WHERE finished_at IS NULL AND continuous;

DROP INDEX job_queue;
CREATE INDEX job_queue ON job (engine, team, priority DESC, seq) WHERE state = 'QUEUED';

-- When each team last got one of an engine's slots.
CREATE TABLE team_turn (
    engine   text NOT NULL,
    team     text NOT NULL,
    taken_at timestamptz NOT NULL,
    PRIMARY KEY (engine, team)
);

CREATE INDEX job_by_rerun ON job (rerun_of) WHERE rerun_of IS NOT NULL;

-- The warnings that a job does not show, since the same work gave them the time before.
ALTER TABLE job ADD COLUMN repeated_warnings text[] NOT NULL DEFAULT '{}';
CREATE INDEX job_by_spec ON job (md5(spec), seq);
