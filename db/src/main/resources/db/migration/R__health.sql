-- The one rule for the health of pairs, stores and schedules, and the state of each that it is applied to.
-- Each function is a single SELECT, so that Postgres inlines it into the query of a list.
-- They are dropped first, since CREATE OR REPLACE cannot change the columns that a function returns.
DROP FUNCTION IF EXISTS health, conversion_pair_state, oms_store_state, schedule_state, continuous_job_state, store_freshness,
    min_interval_ms, pair_timing;
DROP TYPE IF EXISTS health_input;

CREATE TYPE health_input AS (
    -- The failures since its last good run, and the reason for the last of them.
    failures         integer,
    failure          text,
    -- Whether it has never had a good run, and so has nothing to show.
    pending          boolean,
    -- It is stale unless the awaited run succeeds within freshness_ms of since. With no freshness, it is never stale.
    awaited          text,
    since            timestamptz,
    freshness_ms     bigint,
    freshness_origin text
);

CREATE FUNCTION health(state health_input, at timestamptz) RETURNS health_state LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN state.failures > 0 THEN 'FAILING'
                WHEN state.since + state.freshness_ms * interval '1 ms' < at THEN 'STALE'
                WHEN state.pending THEN 'PENDING'
                ELSE 'OK' END::health_state
$$;

-- The least time between two syncs of a followed pair. Only a sync that rewrites no file is cheap enough for every commit.
CREATE FUNCTION min_interval_ms(given bigint, deletes text) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(given, CASE WHEN deletes IN ('POSITIONS', 'VECTORS') THEN 0 ELSE 5 * 60 * 1000 END)
$$;

-- What follows from a pair's schedules. It has a min_interval_ms if it is followed.
-- Paused schedules count too, here and for stores: freshness is there to show a pause that was forgotten.
-- A lag of 0 is given only while a watcher would have seen a commit.
CREATE FUNCTION pair_timing(pair conversion_pair, at timestamptz)
RETURNS TABLE (min_interval_ms bigint, freshness_ms bigint, lag_seconds float8) LANGUAGE sql STABLE AS $$
    SELECT pace_ms, limit_ms,
           CASE WHEN pace_ms IS NULL OR pair.shown_version IS NULL THEN NULL
                WHEN pair.behind_since IS NOT NULL THEN round(greatest(extract(epoch FROM at - pair.behind_since), 0.001), 3)
                WHEN watched AND NOT pair.source_gone AND pair.checked_at + limit_ms * interval '1 ms' >= at THEN 0 END::float8
    FROM (SELECT min(interval_ms) AS cron_ms, bool_or(followed AND NOT paused) AS watched,
                 min(min_interval_ms(given_ms, pair.deletes)) FILTER (WHERE followed) AS pace_ms
          -- Without the OFFSET and with no statistics yet, Postgres would scan all schedules for each pair.
          FROM pair_schedule, LATERAL (
              SELECT interval_ms, trigger = 'COMMIT' AS followed, paused, schedule.min_interval_ms AS given_ms
              FROM schedule WHERE id = schedule_id OFFSET 0) AS one
          WHERE pair_id = pair.id) AS schedules,
         LATERAL (SELECT coalesce(pair.freshness_ms, 2 * pace_ms + 5 * 60 * 1000, 2 * cron_ms) AS limit_ms) AS freshness
$$;

-- A followed pair awaits the commits that it lacks or, if it is level, the next check of its source.
-- The origin names no schedule, since that may be another team's.
CREATE FUNCTION conversion_pair_state(pair conversion_pair, at timestamptz) RETURNS SETOF health_input LANGUAGE sql STABLE AS $$
    SELECT pair.failures, pair.failure_message, pair.last_synced_at IS NULL,
           CASE WHEN NOT by_lag THEN 'sync'
                WHEN pair.behind_since IS NULL THEN 'check of ' || source
                ELSE 'sync of the commits to ' || source END,
           CASE WHEN by_lag THEN coalesce(pair.behind_since, pair.checked_at) ELSE coalesce(pair.last_synced_at, pair.created_at) END,
           timing.freshness_ms,
           CASE WHEN pair.freshness_ms IS NOT NULL THEN 'its freshness'
                WHEN timing.min_interval_ms IS NULL THEN 'twice the interval of its schedule'
                ELSE '5m more than twice its minInterval' END
    FROM pair_timing(pair, at) AS timing,
         LATERAL (SELECT timing.min_interval_ms IS NOT NULL AND pair.last_synced_at IS NOT NULL AS by_lag,
                         pair.catalog || '.' || pair.mor_schema || '.' || pair.mor_table AS source) AS named
$$;

-- Postgres reads every duration that Tarn accepts, such as 30s, 5m or 7d, as an interval.
CREATE FUNCTION store_freshness(store oms_store) RETURNS TABLE (own_ms bigint, scheduled_ms bigint) LANGUAGE sql STABLE AS $$
    SELECT (1000 * extract(epoch FROM store.freshness::interval))::bigint, 2 * min(interval_ms)
    FROM schedule WHERE type IN ('OMS_REFRESH', 'OMS_PROCESS') AND works_on = ARRAY['store:' || store.name]
$$;

-- A continuous job has no end to be judged by. It fails while one of its results does, and hangs if it ends no round.
CREATE FUNCTION continuous_job_state() RETURNS TABLE (
    job_id uuid, store_id bigint, refreshes boolean, failure text,
    awaited text, since timestamptz, freshness_ms bigint, freshness_origin text) LANGUAGE sql STABLE AS $$
    SELECT job.id, store.id, job.type = 'OMS_REFRESH' AND last_round_at IS NOT NULL,
           (counts ->> 'FAILED') || ' of the ' || (SELECT sum(value::integer) FROM jsonb_each_text(counts))
               || ' sources, streams and tables of job ' || job.id || ' fail.',
           'round of job ' || job.id, coalesce(last_round_at, job.created_at),
           coalesce(own_ms, greatest(2 * interval_ms, 15 * 60 * 1000)),
           CASE WHEN own_ms IS NULL THEN 'the default for a continuous job' ELSE 'the store''s freshness' END
    FROM continuous_job live JOIN job ON job.id = live.job_id JOIN oms_store store ON store.id = live.store_id,
         store_freshness(store)
$$;

-- A store awaits a round of each continuous job, and a refresh unless one of those jobs refreshes it.
-- What is due first counts.
CREATE FUNCTION oms_store_state(store oms_store, at timestamptz) RETURNS SETOF health_input LANGUAGE sql STABLE AS $$
    WITH live AS (SELECT * FROM continuous_job_state() WHERE store_id = store.id)
    SELECT store.failures + (failing.failure IS NOT NULL)::integer, coalesce(failing.failure, store.failure_message),
           store.last_refreshed_at IS NULL, due.*
    FROM (SELECT min(failure) AS failure FROM live) AS failing,
         (SELECT awaited, since, freshness_ms, freshness_origin FROM live
          UNION ALL
          SELECT 'refresh', coalesce(store.last_refreshed_at, store.created_at), coalesce(own_ms, scheduled_ms),
                 CASE WHEN own_ms IS NULL THEN 'twice the interval of its schedule' ELSE 'its freshness' END
          FROM store_freshness(store) WHERE NOT EXISTS (SELECT FROM live WHERE refreshes)) AS due
    ORDER BY since + freshness_ms * interval '1 ms' LIMIT 1
$$;

-- A schedule is never stale while it is paused, or in the first five minutes of a job that is under way.
-- One that was just changed or resumed has had no time for a job. A new one is OK, since it shows no data.
CREATE FUNCTION schedule_state(schedule schedule, at timestamptz) RETURNS SETOF health_input LANGUAGE sql STABLE AS $$
    SELECT schedule.failures + (live.failure IS NOT NULL)::integer, coalesce(live.failure, schedule.failure), false,
           coalesce(live.awaited, 'job'), coalesce(live.since, greatest(schedule.updated_at, schedule.last_succeeded_at)),
           CASE WHEN schedule.paused THEN NULL
                WHEN live.job_id IS NOT NULL THEN live.freshness_ms
                WHEN job.state IN ('STARTING', 'RUNNING') AND job.started_at > at - interval '5 minutes' THEN NULL
                ELSE 2 * schedule.interval_ms END,
           coalesce(live.freshness_origin, 'twice its interval')
    FROM (SELECT) AS one_row
         LEFT JOIN job ON job.id = schedule.last_job_id
         LEFT JOIN continuous_job_state() AS live ON live.job_id = schedule.last_job_id
    WHERE schedule.trigger = 'CRON'
    UNION ALL
    -- One that follows commits has no job while its tables are idle, and each job has only some. Its pairs decide or, for
    -- upkeep, its tables.
    SELECT greatest(schedule.failures, (schedule.watch_problem IS NOT NULL)::integer, failing.failures),
           coalesce(schedule.watch_problem, schedule.failure, failing.failure_message), false,
           late.awaited, late.since, late.freshness_ms, late.freshness_origin
    FROM (SELECT) AS one_row
         LEFT JOIN (SELECT pair.failures, failure_message, pair.id FROM pair_schedule JOIN conversion_pair pair ON pair.id = pair_id
                    WHERE schedule_id = schedule.id AND pair.failures > 0
                    UNION ALL
                    SELECT greatest(tries, 1), failure, 0 FROM upkeep_table
                    WHERE schedule_id = schedule.id AND waiting_since IS NOT NULL AND failure IS NOT NULL
                    ORDER BY 1 DESC, 3, 2 LIMIT 1) AS failing ON true
         LEFT JOIN (SELECT * FROM (
                        SELECT state.awaited, state.since, state.freshness_ms, state.freshness_origin
                        FROM pair_schedule JOIN conversion_pair pair ON pair.id = pair_id, conversion_pair_state(pair, at) state
                        -- No default freshness is under five minutes, so most pairs need no closer look.
                        WHERE schedule_id = schedule.id
                          AND (pair.last_synced_at IS NULL
                               OR least(behind_since, checked_at) + coalesce(pair.freshness_ms, 5 * 60 * 1000) * interval '1 ms' < at)
                        UNION ALL
                        SELECT 'upkeep of the commits to ' || catalog || '.' || schema_name || '.' || name, waiting_since,
                               2 * pace_ms + 5 * 60 * 1000, '5m more than twice its minInterval'
                        FROM upkeep_table WHERE schedule_id = schedule.id AND waiting_since IS NOT NULL) AS awaiting
                    WHERE NOT schedule.paused
                    ORDER BY since + freshness_ms * interval '1 ms' LIMIT 1) AS late ON true
    WHERE schedule.trigger = 'COMMIT'
$$;
