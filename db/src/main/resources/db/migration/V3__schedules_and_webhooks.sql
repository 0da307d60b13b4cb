CREATE TABLE schedule (
    id            uuid PRIMARY KEY,
    name          text NOT NULL UNIQUE,
    cron          text NOT NULL,
    time_zone     text NOT NULL,
    -- The submission as it was requested. It is checked anew at each tick.
    sealed_job    text NOT NULL,
    -- Whether the submission needs an admin, so that only an admin may change the schedule.
    admin_only    boolean NOT NULL,
    -- Null while the schedule is paused.
    next_tick_at  timestamptz,
    last_tick_at  timestamptz,
    last_job_id   uuid,
    last_error    text,
    skipped_ticks bigint NOT NULL,
    updated_by    text NOT NULL,
    updated_at    timestamptz NOT NULL
);
CREATE INDEX schedule_due ON schedule (next_tick_at);

-- The outbox: a row is written in the transaction that ends its job, and may outlive that job.
CREATE TABLE webhook_delivery (
    job_id       uuid PRIMARY KEY,
    sealed_url   text NOT NULL,
    payload      text NOT NULL,
    attempts     integer NOT NULL DEFAULT 0,
    -- Null once it was delivered or given up.
    next_at      timestamptz DEFAULT now(),
    delivered_at timestamptz,
    last_error   text,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX webhook_due ON webhook_delivery (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX webhook_by_age ON webhook_delivery (created_at);
