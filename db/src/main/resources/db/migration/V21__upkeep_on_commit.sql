-- A table of a schedule that runs upkeep on commit.
CREATE TABLE upkeep_table (
    schedule_id   uuid NOT NULL REFERENCES schedule ON DELETE CASCADE,
    catalog       text NOT NULL,
    schema_name   text NOT NULL,
    name          text NOT NULL,
    -- Stands for the newest commit of a writer that the watcher has seen.
    last_write    text,
    -- When it saw the oldest write that no run has finished, and the oldest that no run has been given.
    waiting_since timestamptz,
    written_at    timestamptz,
    pace_ms       bigint NOT NULL,
    not_before    timestamptz NOT NULL,
    -- Set while the schedule's job has it.
    taken_at      timestamptz,
    -- The runs in a row that got nowhere, and the reason if the last one failed.
    tries         integer NOT NULL DEFAULT 0,
    failure       text,
    PRIMARY KEY (schedule_id, catalog, schema_name, name)
);
CREATE INDEX upkeep_table_waiting ON upkeep_table (schedule_id) WHERE waiting_since IS NOT NULL;
