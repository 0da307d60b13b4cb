-- One row for the whole deployment.
CREATE TABLE service_state (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Shows whether a replica holds the key that the stored secrets were encrypted with.
    key_check text,
    -- When any replica last checked the leases. A gap means that drivers could not report.
    last_tick timestamptz NOT NULL DEFAULT now()
);
INSERT INTO service_state DEFAULT VALUES;

CREATE TABLE api_token (
    id         uuid PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    role       text NOT NULL,
    hash       text NOT NULL UNIQUE,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz
);

CREATE TABLE job (
    id              uuid PRIMARY KEY,
    seq             bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    type            text NOT NULL,
    state           text NOT NULL DEFAULT 'QUEUED',
    engine          text NOT NULL,
    spec            text NOT NULL,
    -- The request as a compatibility route shows it again, without its secrets.
    origin          text,
    shown_conf      jsonb NOT NULL,
    sealed_conf     text NOT NULL,
    labels          jsonb NOT NULL,
    priority        integer NOT NULL,
    timeout_ms      bigint,
    max_attempts    integer NOT NULL,
    retry_delay_ms  bigint NOT NULL,
    sealed_webhook  text,
    submitted_by    text NOT NULL,
    cancelled_by    text,
    idempotency_key text,
    request_hash    text NOT NULL,
    rerun_of        uuid,
    schedule_id     uuid,
    attempt         integer NOT NULL DEFAULT 0,
    run_after       timestamptz NOT NULL DEFAULT now(),
    total           integer,
    counts          jsonb NOT NULL DEFAULT '{}',
    warnings        text[] NOT NULL DEFAULT '{}',
    log_lines       bigint NOT NULL DEFAULT 0,
    error           jsonb,
    created_at      timestamptz NOT NULL DEFAULT now(),
    started_at      timestamptz,
    finished_at     timestamptz
);
CREATE UNIQUE INDEX job_idempotency ON job (submitted_by, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX job_queue ON job (engine, priority DESC, seq) WHERE state = 'QUEUED';
CREATE INDEX job_by_state ON job (state, seq);
CREATE INDEX job_by_type ON job (type, seq);
CREATE INDEX job_by_engine ON job (engine, seq);
CREATE INDEX job_by_submitter ON job (submitted_by, seq);
CREATE INDEX job_by_schedule ON job (schedule_id, seq) WHERE schedule_id IS NOT NULL;
CREATE INDEX job_by_label ON job USING gin (labels jsonb_path_ops);
CREATE INDEX job_by_end ON job (finished_at) WHERE finished_at IS NOT NULL;

-- What an unfinished job works on. Two jobs may hold one name at once only if neither is exclusive.
CREATE TABLE job_target (
    job_id    uuid NOT NULL REFERENCES job ON DELETE CASCADE,
    name      text NOT NULL,
    exclusive boolean NOT NULL,
    held      boolean NOT NULL DEFAULT false,
    PRIMARY KEY (job_id, name)
);
CREATE INDEX job_target_held ON job_target (name) WHERE held;

CREATE TABLE attempt (
    job_id               uuid NOT NULL REFERENCES job ON DELETE CASCADE,
    number               integer NOT NULL,
    state                text NOT NULL,
    driver_id            uuid NOT NULL,
    -- Whether a process was started for this attempt, as opposed to a warm one being reused.
    launched             boolean NOT NULL DEFAULT false,
    -- The start deadline while STARTING, the lease while RUNNING.
    deadline             timestamptz NOT NULL,
    last_report          bigint NOT NULL DEFAULT 0,
    spark_application_id text,
    error                jsonb,
    started_at           timestamptz NOT NULL DEFAULT now(),
    finished_at          timestamptz,
    PRIMARY KEY (job_id, number)
);
CREATE UNIQUE INDEX attempt_open ON attempt (driver_id) WHERE finished_at IS NULL;

CREATE TABLE job_result (
    job_id  uuid NOT NULL REFERENCES job ON DELETE CASCADE,
    key     text NOT NULL,
    seq     bigint GENERATED ALWAYS AS IDENTITY,
    attempt integer NOT NULL,
    status  text NOT NULL,
    body    text NOT NULL,
    PRIMARY KEY (job_id, key)
);
CREATE INDEX job_result_order ON job_result (job_id, seq);

CREATE TABLE job_log (
    job_id   uuid NOT NULL REFERENCES job ON DELETE CASCADE,
    position bigint NOT NULL,
    line     text NOT NULL,
    PRIMARY KEY (job_id, position)
);

CREATE TABLE driver (
    id          uuid PRIMARY KEY,
    engine      text NOT NULL,
    state       text NOT NULL,
    -- Stands for the engine's settings and the job's conf: only an equal one may reuse the driver.
    fingerprint text NOT NULL,
    token_hash  text NOT NULL UNIQUE,
    key_hash    text UNIQUE,
    -- The replica that launched it, and the process there until that is seen to be gone.
    node        uuid NOT NULL,
    pid         bigint,
    pid_started timestamptz,
    changed_at  timestamptz NOT NULL DEFAULT now(),
    seen_at     timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX driver_live ON driver (engine) WHERE state <> 'ENDED';
CREATE INDEX driver_process ON driver (node) WHERE pid IS NOT NULL;
