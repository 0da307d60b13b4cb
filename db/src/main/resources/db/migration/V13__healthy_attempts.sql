-- Between these two times the attempt's driver is known to have been at work.
ALTER TABLE attempt
    ADD COLUMN first_report_at timestamptz,
    ADD COLUMN last_report_at  timestamptz;

-- The attempts before a continuous job's last healthy one. They count for nothing.
ALTER TABLE job ADD COLUMN forgiven_attempts integer NOT NULL DEFAULT 0;
