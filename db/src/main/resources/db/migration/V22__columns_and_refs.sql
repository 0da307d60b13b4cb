-- More of the copy of the options that a pair's CoW table keeps. A null branch is main.
ALTER TABLE conversion_pair
    ADD COLUMN columns         text[] NOT NULL DEFAULT '{}',
    ADD COLUMN exclude_columns text[] NOT NULL DEFAULT '{}',
    ADD COLUMN branch          text,
    ADD COLUMN tags            text[] NOT NULL DEFAULT '{}',
    -- Whether its CoW table was made when its source had another name.
    ADD COLUMN carried_on      boolean NOT NULL DEFAULT false;
