CREATE INDEX job_target_wanted ON job_target (name) WHERE exclusive AND NOT held;
