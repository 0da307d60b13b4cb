-- More of the copy of the options that a pair's CoW table keeps. A null branch is main.
ALTER TABLE conversion_pair
    ADD COLUMN columns         text[] NOT NULL DEFAULT '{}',
    ADD COLUMN exclude_columns text[] NOT NULL DEFAULT '{}',
    ADD COLUMN branch          text,
    ADD COLUMN tags            text[] NOT NULL DEFAULT '{}';
