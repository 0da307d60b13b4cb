-- More of the copy of the options that a pair's CoW table keeps. A null branch is main.
ALTER TABLE conversion_pair
    ADD COLUMN columns         text[] NOT NULL DEFAULT '{}',
    ADD COLUMN exclude_columns text[] NOT NULL DEFAULT '{}',
    ADD COLUMN branch          text,
    ADD COLUMN tags            text[] NOT NULL DEFAULT '{}',
    -- Whether its CoW table was made when its source had another name.
    ADD COLUMN carried_on      boolean NOT NULL DEFAULT false,
    -- When a sync can remove the last snapshots that hold a left-out column.
    ADD COLUMN trim_due_at     timestamptz;
CREATE INDEX conversion_pair_to_trim ON conversion_pair (trim_due_at) WHERE trim_due_at IS NOT NULL;
