SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.api_token (
    id uuid NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    hash text NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone
);
CREATE TABLE public.attempt (
    job_id uuid NOT NULL,
    number integer NOT NULL,
    state text NOT NULL,
    driver_id uuid NOT NULL,
    launched boolean DEFAULT false NOT NULL,
    deadline timestamp with time zone NOT NULL,
    last_report bigint DEFAULT 0 NOT NULL,
    spark_application_id text,
    error jsonb,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone
);
CREATE TABLE public.conversion_pair (
    id bigint NOT NULL,
    engine text NOT NULL,
    catalog text NOT NULL,
    cow_schema text NOT NULL,
    cow_table text NOT NULL,
    mor_schema text NOT NULL,
    mor_table text NOT NULL,
    method text NOT NULL,
    last_synced_at timestamp with time zone,
    source_snapshot_id text,
    oldest_pin_at timestamp with time zone,
    last_job_id uuid NOT NULL,
    last_error_code text,
    last_error_message text,
    last_error_at timestamp with time zone
);
ALTER TABLE public.conversion_pair ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.conversion_pair_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.conversion_sync (
    pair_id bigint NOT NULL,
    job_id uuid NOT NULL,
    seq bigint NOT NULL,
    result text NOT NULL
);
ALTER TABLE public.conversion_sync ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.conversion_sync_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.driver (
    id uuid NOT NULL,
    engine text NOT NULL,
    state text NOT NULL,
    fingerprint text NOT NULL,
    token_hash text NOT NULL,
    key_hash text,
    node uuid NOT NULL,
    pid bigint,
    pid_started timestamp with time zone,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE public.job (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    type text NOT NULL,
    state text DEFAULT 'QUEUED'::text NOT NULL,
    engine text NOT NULL,
    spec text NOT NULL,
    origin text,
    shown_conf jsonb NOT NULL,
    sealed_conf text NOT NULL,
    labels jsonb NOT NULL,
    priority integer NOT NULL,
    timeout_ms bigint,
    max_attempts integer NOT NULL,
    retry_delay_ms bigint NOT NULL,
    sealed_webhook text,
    submitted_by text NOT NULL,
    cancelled_by text,
    idempotency_key text,
    request_hash text NOT NULL,
    rerun_of uuid,
    schedule_id uuid,
    attempt integer DEFAULT 0 NOT NULL,
    run_after timestamp with time zone DEFAULT now() NOT NULL,
    total integer,
    counts jsonb DEFAULT '{}'::jsonb NOT NULL,
    warnings text[] DEFAULT '{}'::text[] NOT NULL,
    log_lines bigint DEFAULT 0 NOT NULL,
    error jsonb,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone
);
CREATE TABLE public.job_log (
    job_id uuid NOT NULL,
    "position" bigint NOT NULL,
    line text NOT NULL
);
CREATE TABLE public.job_result (
    job_id uuid NOT NULL,
    key text NOT NULL,
    seq bigint NOT NULL,
    attempt integer NOT NULL,
    status text NOT NULL,
    body text NOT NULL
);
ALTER TABLE public.job_result ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.job_result_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE public.job ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.job_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.job_target (
    job_id uuid NOT NULL,
    name text NOT NULL,
    exclusive boolean NOT NULL,
    held boolean DEFAULT false NOT NULL
);
CREATE TABLE public.oms_commit (
    store_id bigint NOT NULL,
    puid text NOT NULL,
    incarnation integer NOT NULL,
    version bigint NOT NULL,
    "timestamp" timestamp with time zone NOT NULL,
    operation text,
    operation_parameters jsonb NOT NULL,
    operation_metrics jsonb NOT NULL,
    "user" text,
    cluster text,
    engine text,
    duration_ms bigint,
    data_change boolean NOT NULL,
    files_added bigint NOT NULL,
    bytes_added bigint NOT NULL,
    rows_added bigint,
    bytes_written bigint NOT NULL,
    rows_written bigint,
    files_removed bigint NOT NULL,
    bytes_removed bigint,
    rows_removed bigint,
    num_files bigint,
    total_bytes bigint,
    num_rows bigint,
    small_files bigint,
    surplus_files bigint,
    hidden_rows bigint,
    partition_columns jsonb NOT NULL,
    clustering_columns jsonb NOT NULL
);
CREATE TABLE public.oms_store (
    id bigint NOT NULL,
    name text NOT NULL,
    engine text NOT NULL,
    base_location text NOT NULL,
    db_name text NOT NULL,
    folder text NOT NULL,
    snapshots text NOT NULL,
    sources jsonb NOT NULL,
    lake_id text,
    reported_through bigint DEFAULT 0 NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.oms_store ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.oms_store_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.oms_table (
    store_id bigint NOT NULL,
    puid text NOT NULL,
    seq bigint NOT NULL,
    path text NOT NULL,
    qualified_name text,
    database text GENERATED ALWAYS AS (COALESCE(split_part(qualified_name, '.'::text, 1), regexp_replace("substring"(path, '([^/]*)/[^/]*$'::text), '\.db$'::text, ''::text), ''::text)) STORED NOT NULL,
    name text GENERATED ALWAYS AS (COALESCE("substring"(qualified_name, '\.(.*)$'::text), "substring"(path, '[^/]*$'::text))) STORED NOT NULL,
    error_code text,
    error text,
    gone_at timestamp with time zone
);
ALTER TABLE public.oms_table ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.oms_table_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.schedule (
    id uuid NOT NULL,
    name text NOT NULL,
    cron text NOT NULL,
    time_zone text NOT NULL,
    sealed_job text NOT NULL,
    admin_only boolean NOT NULL,
    next_tick_at timestamp with time zone,
    last_tick_at timestamp with time zone,
    last_job_id uuid,
    last_error text,
    skipped_ticks bigint NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE TABLE public.service_state (
    only_row boolean DEFAULT true NOT NULL,
    key_check text,
    last_tick timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT service_state_only_row_check CHECK (only_row)
);
CREATE TABLE public.webhook_delivery (
    job_id uuid NOT NULL,
    sealed_url text NOT NULL,
    payload text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    next_at timestamp with time zone DEFAULT now(),
    delivered_at timestamp with time zone,
    last_error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
INSERT INTO public.api_token VALUES ('46cf4dff-3465-49d1-87b7-9ac3434e0382', 'dashboard', 'VIEWER', '81833bbdecf67434fc9e24519343d9e3f627af554ed19381f98d69c4d33a17be', 'admin', '2025-11-21 07:47:36.746+00', NULL);
INSERT INTO public.attempt VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 1, 'SUCCEEDED', '2a61852e-9518-426c-a22e-f67a3dc78d9a', false, '2025-11-21 07:48:36.64778+00', 26, 'local-1763711216282', NULL, '2025-11-21 07:47:09.600158+00', '2025-11-21 07:47:36.64778+00');
INSERT INTO public.attempt VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 1, 'SUCCEEDED', '2a61852e-9518-426c-a22e-f67a3dc78d9a', true, '2025-11-21 07:48:03.017762+00', 10, 'local-1763711216282', NULL, '2025-11-21 07:46:47.616628+00', '2025-11-21 07:47:03.017762+00');
INSERT INTO public.attempt VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 1, 'FAILED', '2a61852e-9518-426c-a22e-f67a3dc78d9a', false, '2025-11-21 07:48:03.41148+00', 1, 'local-1763711216282', '{"code": "TABLES_FAILED", "message": "1 of 2 tables failed. Cannot sync lake.sales.absent: there is no Iceberg table lake.sales.absent.", "retryable": false}', '2025-11-21 07:47:03.271134+00', '2025-11-21 07:47:03.41148+00');
INSERT INTO public.attempt VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 1, 'SUCCEEDED', '2a61852e-9518-426c-a22e-f67a3dc78d9a', false, '2025-11-21 07:48:09.434366+00', 7, 'local-1763711216282', NULL, '2025-11-21 07:47:03.653117+00', '2025-11-21 07:47:09.434366+00');
INSERT INTO public.conversion_pair OVERRIDING SYSTEM VALUE VALUES (2, 'local', 'lake', 'sales', 'absent_cow', 'sales', 'absent', 'REGISTER', NULL, NULL, NULL, 'f9e28f98-ca43-4315-bb03-aa07ee957ab2', 'TABLE_NOT_FOUND', 'Cannot sync lake.sales.absent: there is no Iceberg table lake.sales.absent.', '2025-11-21 07:47:03.41148+00');
INSERT INTO public.conversion_pair OVERRIDING SYSTEM VALUE VALUES (1, 'local', 'lake', 'sales', 'right_register_cow', 'sales', 'right_register', 'REGISTER', '2025-11-21 07:47:03.41148+00', '1469389309483292456', '2025-11-21 07:47:02.583+00', 'f9e28f98-ca43-4315-bb03-aa07ee957ab2', NULL, NULL, NULL);
INSERT INTO public.conversion_pair OVERRIDING SYSTEM VALUE VALUES (4, 'local', 'lake', 'sales', 'right_cdc_cow', 'sales', 'right_cdc', 'CDC', '2025-11-21 07:47:09.434366+00', '8282772316604100798', NULL, 'e6729ca6-1b85-4367-a2fd-302251d05312', NULL, NULL, NULL);
INSERT INTO public.conversion_sync OVERRIDING SYSTEM VALUE VALUES (1, 'b17f8161-39a8-4d6d-9b9b-6c2906d81881', 1, '{"jobId":"b17f8161-39a8-4d6d-9b9b-6c2906d81881","status":"SYNCED","startedAt":"2025-11-21T07:46:57.628Z","durationMs":5342,"sourceSnapshotId":"1469389309483292456","rowCount":7,"filesReused":2,"filesRewritten":2,"bytesWritten":1328,"message":null}');
INSERT INTO public.conversion_sync OVERRIDING SYSTEM VALUE VALUES (2, 'f9e28f98-ca43-4315-bb03-aa07ee957ab2', 2, '{"jobId":"f9e28f98-ca43-4315-bb03-aa07ee957ab2","status":"FAILED","startedAt":"2025-11-21T07:47:03.327Z","durationMs":16,"sourceSnapshotId":null,"rowCount":null,"filesReused":null,"filesRewritten":null,"bytesWritten":null,"message":"Cannot sync lake.sales.absent: there is no Iceberg table lake.sales.absent."}');
INSERT INTO public.conversion_sync OVERRIDING SYSTEM VALUE VALUES (1, 'f9e28f98-ca43-4315-bb03-aa07ee957ab2', 3, '{"jobId":"f9e28f98-ca43-4315-bb03-aa07ee957ab2","status":"UP_TO_DATE","startedAt":"2025-11-21T07:47:03.327Z","durationMs":65,"sourceSnapshotId":"1469389309483292456","rowCount":7,"filesReused":4,"filesRewritten":0,"bytesWritten":0,"message":null}');
INSERT INTO public.conversion_sync OVERRIDING SYSTEM VALUE VALUES (4, 'e6729ca6-1b85-4367-a2fd-302251d05312', 4, '{"jobId":"e6729ca6-1b85-4367-a2fd-302251d05312","status":"SYNCED","startedAt":"2025-11-21T07:47:03.700Z","durationMs":5723,"sourceSnapshotId":"8282772316604100798","rowCount":7,"filesReused":0,"filesRewritten":4,"bytesWritten":721,"message":null}');
INSERT INTO public.driver VALUES ('2a61852e-9518-426c-a22e-f67a3dc78d9a', 'local', 'ENDED', '9Y1MzMgEEYXkcQkJyezWDaayMo3pN+njZMJ9ZsPpS9g=', 'eada6910a67b365a325a989173ad6f9ed80f96c5116b28b510a0e3fd5731b6db', 'd11e42c7ac09ed5bfbd644c61186c0c5078d476b9c4ce3de849303b9409ec0d5', 'bd008eca-b629-4147-85bb-72038bc652a0', NULL, '2026-12-26 07:46:47.28+00', '2025-11-21 07:47:37.054927+00', '2025-11-21 07:47:36.67182+00');
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'jobs', 'SQL', 'V1__jobs.sql', -148871688, 'tarn', '2025-11-21 07:46:34.704819', 110, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'conversion pairs', 'SQL', 'V2__conversion_pairs.sql', -1115823454, 'tarn', '2025-11-21 07:46:34.879869', 11, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'schedules and webhooks', 'SQL', 'V3__schedules_and_webhooks.sql', -334670460, 'tarn', '2025-11-21 07:46:34.907163', 19, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'oms', 'SQL', 'V4__oms.sql', 1416355500, 'tarn', '2025-11-21 07:46:34.950156', 46, true);
INSERT INTO public.flyway_schema_history VALUES (5, '5', 'conversion history', 'SQL', 'V5__conversion_history.sql', 384810956, 'tarn', '2025-11-21 07:46:35.02203', 14, true);
INSERT INTO public.flyway_schema_history VALUES (6, '6', 'waiting targets', 'SQL', 'V6__waiting_targets.sql', 1550249979, 'tarn', '2025-11-21 07:46:35.046854', 8, true);
INSERT INTO public.job OVERRIDING SYSTEM VALUE VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 2, 'CONVERSION', 'FAILED', 'local', '{"syncs":[{"catalog":"lake","schema":"sales","morTable":"right_register","cowTable":null,"cowSchema":"sales","cowLocation":null,"primaryKey":[],"exclude":[]},{"catalog":"lake","schema":"sales","morTable":"absent","cowTable":null,"cowSchema":"sales","cowLocation":null,"primaryKey":[],"exclude":[]}],"syncJson":null,"options":{"method":"REGISTER","compactSource":false,"mergeSmallFiles":false,"retain":"PT24H","verify":false,"dryRun":false},"parallelism":4,"outputPath":null}', NULL, '{}', 'S6tfa962e9Jm/vK8NaiPJNMp/pmFuuCtpcfOZMcPgnE3iw==', '{"run": "failed"}', 0, 21600000, 3, 5000, NULL, 'admin', NULL, NULL, 'wU63DA7DPO6mHQRTxNoBY49wUA85ot7vGxSU796miHc=', NULL, NULL, 1, '2025-11-21 07:47:03.234086+00', 2, '{"FAILED": 1, "UP_TO_DATE": 1}', '{}', 7, '{"code": "TABLES_FAILED", "message": "1 of 2 tables failed. Cannot sync lake.sales.absent: there is no Iceberg table lake.sales.absent.", "retryable": false}', '2025-11-21 07:47:03.234086+00', '2025-11-21 07:47:03.271134+00', '2025-11-21 07:47:03.41148+00');
INSERT INTO public.job OVERRIDING SYSTEM VALUE VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 1, 'CONVERSION', 'SUCCEEDED', 'local', '{"syncs":[{"catalog":"lake","schema":"sales","morTable":"right_register","cowTable":null,"cowSchema":"sales","cowLocation":null,"primaryKey":[],"exclude":[]}],"syncJson":null,"options":{"method":"REGISTER","compactSource":false,"mergeSmallFiles":false,"retain":"PT24H","verify":false,"dryRun":false},"parallelism":4,"outputPath":null}', NULL, '{}', 'JB32+2a+j4LlBzUdUnOa0JS8XnTKRaxTE6nWfUOLcCbinQ==', '{"run": "first"}', 0, 21600000, 3, 5000, NULL, 'admin', NULL, NULL, 'tjiPQ/ilQssaR0rFyzjOcK1wOESylytw0nlpHmGCU0M=', NULL, NULL, 1, '2025-11-21 07:46:47.495275+00', 1, '{"SYNCED": 1}', '{}', 69, NULL, '2025-11-21 07:46:47.495275+00', '2025-11-21 07:46:47.616628+00', '2025-11-21 07:47:03.017762+00');
INSERT INTO public.job OVERRIDING SYSTEM VALUE VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 3, 'CONVERSION', 'SUCCEEDED', 'local', '{"syncs":[{"catalog":"lake","schema":"sales","morTable":"right_cdc","cowTable":null,"cowSchema":"sales","cowLocation":null,"primaryKey":["id"],"exclude":[]}],"syncJson":null,"options":{"method":"CDC","compactSource":false,"mergeSmallFiles":false,"retain":"PT24H","verify":false,"dryRun":false},"parallelism":4,"outputPath":null}', NULL, '{}', 'GG1oyb5MGfMcMUa7p/63NwrIu1knwUkkia3c0dgseHBAyA==', '{"run": "cdc"}', 0, 21600000, 3, 5000, NULL, 'admin', NULL, NULL, '1+E6o+HiXXTDx1+jqWF1Y9JMDAJFgOLjFuX6fO4I4DQ=', NULL, NULL, 1, '2025-11-21 07:47:03.634662+00', 1, '{"SYNCED": 1}', '{"The CDC method is deprecated. Use REGISTER, unless the source is read-only or its catalog vends credentials per table."}', 37, NULL, '2025-11-21 07:47:03.634662+00', '2025-11-21 07:47:03.653117+00', '2025-11-21 07:47:09.434366+00');
INSERT INTO public.job OVERRIDING SYSTEM VALUE VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 4, 'OMS_REFRESH', 'SUCCEEDED', 'local', '{"step":"REFRESH","store":{"baseLocation":"viewfs://released/stores","dbName":"main"},"tableNames":{},"snapshots":null,"reset":false,"skipInitialize":false,"skipPathConfig":false,"truncatePathConfig":false,"maxSnapshotRows":10000000,"ingest":{"checkpointBase":null,"checkpointSuffix":"","startingStream":1,"endingStream":2147483647,"consolidate":true,"interval":null,"maxFiles":50000},"registration":null}', NULL, '{}', 'WANjLdS5efTX0xzICDdPNBCBTh9/ClGEwPtTI6U9twiPjg==', '{"run": "refresh"}', 0, 21600000, 3, 5000, NULL, 'admin', NULL, NULL, 'RV3zq2ln9ZPVtj9s9epSiVxQGw7fANAg1kpUv8CI4dA=', NULL, NULL, 1, '2025-11-21 07:47:09.575327+00', 3, '{"SUCCEEDED": 3}', '{}', 10, NULL, '2025-11-21 07:47:09.575327+00', '2025-11-21 07:47:09.600158+00', '2025-11-21 07:47:36.64778+00');
INSERT INTO public.job OVERRIDING SYSTEM VALUE VALUES ('1dea0d91-cf7e-4597-bf4b-41343912b81f', 5, 'CONVERSION', 'QUEUED', 'local', '{"syncs":[{"catalog":"lake","schema":"sales","morTable":"right_register","cowTable":null,"cowSchema":"sales","cowLocation":null,"primaryKey":[],"exclude":[]}],"syncJson":null,"options":{"method":"REGISTER","compactSource":false,"mergeSmallFiles":false,"retain":"PT24H","verify":false,"dryRun":false},"parallelism":4,"outputPath":null}', NULL, '{"spark.hadoop.wxd.apikey": "***"}', 'o+9mhH9kGFdKaOX8W5au/SUUHimRJ/OHL4AHSeJtLvPIQjfyKHJxOCV/RGEq2GwCEMfXPAQS5ak+Ar+tJuoxeZP7p7to', '{"run": "queued"}', 0, 21600000, 3, 5000, NULL, 'admin', NULL, 'before-the-upgrade', '4jPm6+2xH+YrV5GBt1wiEUgNNtoTy/BVYvaZnL1vmMc=', NULL, NULL, 0, '2025-11-21 07:47:51.507792+00', NULL, '{}', '{}', 0, NULL, '2025-11-21 07:47:51.507792+00', NULL, NULL);
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 0, '2025-11-21T07:46:52.485Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO Driver: Starting attempt 1 of this CONVERSION');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 1, '2025-11-21T07:46:55.705Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] WARN SparkConf: Note that spark.local.dir will be overridden by the value set by the cluster manager (via SPARK_LOCAL_DIRS in standalone/kubernetes and LOCAL_DIRS in YARN).');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 2, '2025-11-21T07:46:59.312Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: COMPARED');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 3, '2025-11-21T07:46:59.367Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: PINNED');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 4, '2025-11-21T07:47:02.236Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: REWRITTEN');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 5, '2025-11-21T07:47:02.643Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: HOUSED');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 6, '2025-11-21T07:47:02.671Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] WARN HadoopTableOperations: Error reading version hint file viewfs://released/lake/sales/right_register_cow/metadata/version-hint.text');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 35, '2025-11-21T07:47:02.712Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] WARN HadoopTableOperations: Error reading version hint file viewfs://released/lake/sales/right_register_cow/metadata/version-hint.text');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 66, '2025-11-21T07:47:02.743Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: PUBLISHED');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 67, '2025-11-21T07:47:02.768Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: TRIMMED');
INSERT INTO public.job_log VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', 68, '2025-11-21T07:47:02.982Z [job b17f8161-39a8-4d6d-9b9b-6c2906d81881] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: SYNCED');
INSERT INTO public.job_log VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 0, '2025-11-21T07:47:03.310Z [job f9e28f98-ca43-4315-bb03-aa07ee957ab2] INFO Driver: Starting attempt 1 of this CONVERSION');
INSERT INTO public.job_log VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 1, '2025-11-21T07:47:03.320Z [job f9e28f98-ca43-4315-bb03-aa07ee957ab2] WARN SparkSession: Using an existing Spark session; only runtime SQL configurations will take effect.');
INSERT INTO public.job_log VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 2, '2025-11-21T07:47:03.343Z [job f9e28f98-ca43-4315-bb03-aa07ee957ab2] WARN ResultBuilder: Cannot sync lake.sales.absent: there is no Iceberg table lake.sales.absent.');
INSERT INTO public.job_log VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 3, '2025-11-21T07:47:03.343Z [job f9e28f98-ca43-4315-bb03-aa07ee957ab2] INFO ConversionJob: lake.sales.absent -> lake.sales.absent_cow: FAILED');
INSERT INTO public.job_log VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 4, '2025-11-21T07:47:03.360Z [job f9e28f98-ca43-4315-bb03-aa07ee957ab2] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: COMPARED');
INSERT INTO public.job_log VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 5, '2025-11-21T07:47:03.392Z [job f9e28f98-ca43-4315-bb03-aa07ee957ab2] INFO ConversionJob: lake.sales.right_register -> lake.sales.right_register_cow: UP_TO_DATE');
INSERT INTO public.job_log VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', 6, '2025-11-21T07:47:03.395Z [job f9e28f98-ca43-4315-bb03-aa07ee957ab2] ERROR Jobs: 1 of 2 tables failed. Cannot sync lake.sales.absent: there is no Iceberg table lake.sales.absent.');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 0, '2025-11-21T07:47:03.686Z [job e6729ca6-1b85-4367-a2fd-302251d05312] INFO Driver: Starting attempt 1 of this CONVERSION');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 1, '2025-11-21T07:47:03.687Z [job e6729ca6-1b85-4367-a2fd-302251d05312] WARN SparkSession: Using an existing Spark session; only runtime SQL configurations will take effect.');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 2, '2025-11-21T07:47:03.732Z [job e6729ca6-1b85-4367-a2fd-302251d05312] INFO ConversionJob: lake.sales.right_cdc -> lake.sales.right_cdc_cow: COMPARED');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 3, '2025-11-21T07:47:09.383Z [job e6729ca6-1b85-4367-a2fd-302251d05312] INFO ConversionJob: lake.sales.right_cdc -> lake.sales.right_cdc_cow: REWRITTEN');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 4, '2025-11-21T07:47:09.396Z [job e6729ca6-1b85-4367-a2fd-302251d05312] WARN HadoopTableOperations: Error reading version hint file viewfs://released/lake/sales/right_cdc_cow/metadata/version-hint.text');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 34, '2025-11-21T07:47:09.414Z [job e6729ca6-1b85-4367-a2fd-302251d05312] INFO ConversionJob: lake.sales.right_cdc -> lake.sales.right_cdc_cow: PUBLISHED');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 35, '2025-11-21T07:47:09.422Z [job e6729ca6-1b85-4367-a2fd-302251d05312] INFO ConversionJob: lake.sales.right_cdc -> lake.sales.right_cdc_cow: TRIMMED');
INSERT INTO public.job_log VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 36, '2025-11-21T07:47:09.423Z [job e6729ca6-1b85-4367-a2fd-302251d05312] INFO ConversionJob: lake.sales.right_cdc -> lake.sales.right_cdc_cow: SYNCED');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 0, '2025-11-21T07:47:09.667Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] INFO Driver: Starting attempt 1 of this OMS_REFRESH');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 1, '2025-11-21T07:47:09.669Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN SparkSession: Using an existing Spark session; only runtime SQL configurations will take effect.');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 2, '2025-11-21T07:47:20.243Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN ResolveWriteToStream: spark.sql.adaptive.enabled is not supported in streaming DataFrames/Datasets and will be disabled.');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 3, '2025-11-21T07:47:20.821Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN FairSchedulableBuilder: A job was submitted with scheduler pool oms_deb3fdc95f21b2fd, which has not been configured. This can happen when the file that pools are read from isn''t set, or when that file doesn''t contain oms_deb3fdc95f21b2fd. Created oms_deb3fdc95f21b2fd with default configuration (schedulingMode: FIFO, minShare: 0, weight: 1');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 4, '2025-11-21T07:47:22.380Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN DAGScheduler: Failed to cancel job group a32bc477-2e7e-4a51-b2d3-1f20e81c55d1. Cannot find active jobs for it.');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 5, '2025-11-21T07:47:22.384Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN DAGScheduler: Failed to cancel job group a32bc477-2e7e-4a51-b2d3-1f20e81c55d1. Cannot find active jobs for it.');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 6, '2025-11-21T07:47:22.480Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN CaseInsensitiveStringMap: Converting duplicated key startingVersion into CaseInsensitiveStringMap.');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 7, '2025-11-21T07:47:22.481Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN CaseInsensitiveStringMap: Converting duplicated key readChangeFeed into CaseInsensitiveStringMap.');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 8, '2025-11-21T07:47:22.481Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN CaseInsensitiveStringMap: Converting duplicated key endingVersion into CaseInsensitiveStringMap.');
INSERT INTO public.job_log VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 9, '2025-11-21T07:47:24.594Z [job 9ead35e4-dc52-4c24-955e-2e28967c3894] WARN SparkStringUtils: Truncated the string representation of a plan since it was too large. This behavior can be adjusted by setting ''spark.sql.debug.maxToStringFields''.');
INSERT INTO public.job_result OVERRIDING SYSTEM VALUE VALUES ('b17f8161-39a8-4d6d-9b9b-6c2906d81881', '508690cd-97cb-3a23-9928-5070f680fef2', 1, 1, 'SYNCED', '{"kind":"conversion","catalog":"lake","schema":"sales","morTable":"right_register","cowSchema":"sales","cowTable":"right_register_cow","method":"REGISTER","status":"SYNCED","sourceSnapshotId":"1469389309483292456","cowSnapshotId":"3876811803940820603","metadataLocation":"viewfs://released/lake/sales/right_register_cow/metadata/v1.metadata.json","filesReused":2,"filesRewritten":2,"bytesWritten":1328,"extraBytes":1328,"deleteFilesApplied":3,"sourceCompacted":false,"rowCount":7,"rowsUpserted":null,"rowsDeleted":null,"oldestPinAt":"2025-11-21T07:47:02.583Z","startedAt":"2025-11-21T07:46:57.628Z","durationMs":5342,"errorCode":null,"message":null}');
INSERT INTO public.job_result OVERRIDING SYSTEM VALUE VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', '94ba9651-ca7f-3922-909f-f4f6c318f309', 2, 1, 'FAILED', '{"kind":"conversion","catalog":"lake","schema":"sales","morTable":"absent","cowSchema":"sales","cowTable":"absent_cow","method":"REGISTER","status":"FAILED","sourceSnapshotId":null,"cowSnapshotId":null,"metadataLocation":null,"filesReused":null,"filesRewritten":null,"bytesWritten":null,"extraBytes":null,"deleteFilesApplied":null,"sourceCompacted":null,"rowCount":null,"rowsUpserted":null,"rowsDeleted":null,"oldestPinAt":null,"startedAt":"2025-11-21T07:47:03.327Z","durationMs":16,"errorCode":"TABLE_NOT_FOUND","message":"Cannot sync lake.sales.absent: there is no Iceberg table lake.sales.absent."}');
INSERT INTO public.job_result OVERRIDING SYSTEM VALUE VALUES ('f9e28f98-ca43-4315-bb03-aa07ee957ab2', '508690cd-97cb-3a23-9928-5070f680fef2', 3, 1, 'UP_TO_DATE', '{"kind":"conversion","catalog":"lake","schema":"sales","morTable":"right_register","cowSchema":"sales","cowTable":"right_register_cow","method":"REGISTER","status":"UP_TO_DATE","sourceSnapshotId":"1469389309483292456","cowSnapshotId":"3876811803940820603","metadataLocation":"viewfs://released/lake/sales/right_register_cow/metadata/v1.metadata.json","filesReused":4,"filesRewritten":0,"bytesWritten":0,"extraBytes":1328,"deleteFilesApplied":0,"sourceCompacted":false,"rowCount":7,"rowsUpserted":null,"rowsDeleted":null,"oldestPinAt":"2025-11-21T07:47:02.583Z","startedAt":"2025-11-21T07:47:03.327Z","durationMs":65,"errorCode":null,"message":null}');
INSERT INTO public.job_result OVERRIDING SYSTEM VALUE VALUES ('e6729ca6-1b85-4367-a2fd-302251d05312', 'f992db21-2764-3e82-8068-0c1fc1705443', 4, 1, 'SYNCED', '{"kind":"conversion","catalog":"lake","schema":"sales","morTable":"right_cdc","cowSchema":"sales","cowTable":"right_cdc_cow","method":"CDC","status":"SYNCED","sourceSnapshotId":"8282772316604100798","cowSnapshotId":"6938806841656121291","metadataLocation":"viewfs://released/lake/sales/right_cdc_cow/metadata/v1.metadata.json","filesReused":0,"filesRewritten":4,"bytesWritten":721,"extraBytes":721,"deleteFilesApplied":3,"sourceCompacted":false,"rowCount":7,"rowsUpserted":7,"rowsDeleted":0,"oldestPinAt":null,"startedAt":"2025-11-21T07:47:03.700Z","durationMs":5723,"errorCode":null,"message":null}');
INSERT INTO public.job_result OVERRIDING SYSTEM VALUE VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', 'eabb6230-ef63-3f3a-94c8-3a83d516453c', 5, 1, 'SUCCEEDED', '{"kind":"oms-source","source":"viewfs://released/delta/events","status":"SUCCEEDED","tables":1,"errorCode":null,"message":null}');
INSERT INTO public.job_result OVERRIDING SYSTEM VALUE VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', '3ec98cb6-d5e5-351c-bd26-685d979a8824', 6, 1, 'SUCCEEDED', '{"kind":"oms-stream","number":1,"wildCardPath":"viewfs://released/delta/*/_delta_log/*.json","wuid":"deb3fdc95f21b2fd","queryName":"oms_deb3fdc95f21b2fd","checkpoint":"viewfs://released/stores/main/_checkpoints/ecbd8ebb-6095-4b05-abbb-ca71f2e20905/deb3fdc95f21b2fd","status":"SUCCEEDED","message":null}');
INSERT INTO public.job_result OVERRIDING SYSTEM VALUE VALUES ('9ead35e4-dc52-4c24-955e-2e28967c3894', '99d2f104-7957-382c-a658-d50431e13173', 7, 1, 'SUCCEEDED', '{"kind":"oms-table","path":"viewfs://released/delta/events","puid":"c4bfd0cc240d9294","qualifiedName":null,"status":"SUCCEEDED","incarnation":0,"version":2,"commitsIngested":3,"commitsProcessed":3,"errorCode":null,"message":null}');
INSERT INTO public.job_target VALUES ('1dea0d91-cf7e-4597-bf4b-41343912b81f', 'iceberg-table:a625ca3af5879713d737936d8b2c719bc7d8589d09249b8c5af8893c24d2b86a', true, false);
INSERT INTO public.job_target VALUES ('1dea0d91-cf7e-4597-bf4b-41343912b81f', 'iceberg-schema:aaf39fb365eb888059cec3a26882d2ef91c2c884f6ef14fcbbce1bde93eb57a8', false, false);
INSERT INTO public.oms_commit VALUES (1, 'c4bfd0cc240d9294', 0, 0, '2025-11-21 07:40:52.382+00', 'CREATE TABLE', '{"clusterBy": "[]", "isManaged": "false", "properties": "{}", "partitionBy": "[]"}', '{}', NULL, NULL, 'Apache-Spark/4.1.4 Delta-Lake/4.4.1', NULL, false, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '[]', '[]');
INSERT INTO public.oms_commit VALUES (1, 'c4bfd0cc240d9294', 0, 1, '2025-11-21 07:40:55.17+00', 'WRITE', '{"mode": "Append", "partitionBy": "[]"}', '{"numFiles": "1", "numOutputRows": "1", "numOutputBytes": "480"}', NULL, NULL, 'Apache-Spark/4.1.4 Delta-Lake/4.4.1', NULL, true, 1, 480, 1, 480, 1, 0, 0, 0, 1, 480, 1, 1, 0, 0, '[]', '[]');
INSERT INTO public.oms_commit VALUES (1, 'c4bfd0cc240d9294', 0, 2, '2025-11-21 07:41:07.184+00', 'WRITE', '{"mode": "Append", "partitionBy": "[]"}', '{"numFiles": "1", "numOutputRows": "1", "numOutputBytes": "480"}', NULL, NULL, 'Apache-Spark/4.1.4 Delta-Lake/4.4.1', NULL, true, 1, 480, 1, 480, 1, 0, 0, 0, 2, 960, 2, 2, 1, 0, '[]', '[]');
INSERT INTO public.oms_store OVERRIDING SYSTEM VALUE VALUES (1, 'main', 'local', 'viewfs://released/stores', 'main', 'viewfs://released/stores/main', 'table', '[{"path": "viewfs://released/delta/events", "skip_processing": false, "wild_card_level": 0}]', 'ecbd8ebb-6095-4b05-abbb-ca71f2e20905', 1, 'admin', '2025-11-21 07:47:09.485+00');
INSERT INTO public.oms_table OVERRIDING SYSTEM VALUE VALUES (1, 'c4bfd0cc240d9294', 1, 'viewfs://released/delta/events', NULL, DEFAULT, DEFAULT, NULL, NULL, NULL);
INSERT INTO public.schedule VALUES ('b8e8dc27-7e69-4387-8690-bdbcc0fb4aa6', 'yearly', '@yearly', 'UTC', 'cMEeiGCKoDFOSQm2QbqnsE9LTnggoHjuIiw1iVBWofkddK+a4VM7RIH5H/DbQmc6cbhH5LwC+hm/WaBmzYLeFfLWTL43d1A1Gml2LqOVWeP2Qm00VQQUWdcZZXWIZbEEx4/NiNHguTZF6I4ooX7tEkzJrAVTlUrwnjr+51uMVnUxnOoetdcYnUaGhFzqwHSA5QxpCb4M+Iv/rcFrhxnFO2Go6sD9tLcrsh/iMyb2EgFoIN7/Xk8lx6cKfyKrrkEgHLoC8tdE2qEySkmzUdW6h4TUhXRuiT5dGcoq5t2+/6NpcNidDrxGNLyY+smU/VUSQ4rxOiZ3GP64z0KaGQ5cvM0hJDbAdVJp7FUP8rKWk/vGPQIgbPMAjuaNt+Ytfabme12aX3D+rum+uwHoESrDb7nuOMVaAiEinQuyoHpcqZfQrOa4MgWNI7yS4KdjF7EW/aHyvrTdVqhhiqe7cliqr7c1l1r5bxgfFfJY+K9X5seN3tKoQyoxUPtRqWOeWoShLxHSJECGk9HU/ePKrkzef+3Y1O2s43nPPqTT+7SmJVoHDMcBbkv5/rJwjpksB5vSLPSisU7owDGbM0piST9Wj/5n5bJY5ScWieDscwxoQnpNflAHnixR01++K2FSKaUWZYeQJl9K', false, '2026-01-01 00:00:00+00', NULL, NULL, NULL, 0, 'admin', '2025-11-21 07:47:36.989407+00');
INSERT INTO public.service_state VALUES (true, 'im1lu2Q9TqRJ30NAjeDKB//VE0jawyiWE8fqbiPgs+0=', '2025-11-21 07:47:52.106201+00');
SELECT pg_catalog.setval('public.conversion_pair_id_seq', 4, true);
SELECT pg_catalog.setval('public.conversion_sync_seq_seq', 4, true);
SELECT pg_catalog.setval('public.job_result_seq_seq', 9, true);
SELECT pg_catalog.setval('public.job_seq_seq', 5, true);
SELECT pg_catalog.setval('public.oms_store_id_seq', 1, true);
SELECT pg_catalog.setval('public.oms_table_seq_seq', 2, true);
ALTER TABLE ONLY public.api_token
    ADD CONSTRAINT api_token_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.api_token
    ADD CONSTRAINT api_token_name_key UNIQUE (name);
ALTER TABLE ONLY public.api_token
    ADD CONSTRAINT api_token_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (job_id, number);
ALTER TABLE ONLY public.conversion_pair
    ADD CONSTRAINT conversion_pair_engine_catalog_cow_schema_cow_table_key UNIQUE (engine, catalog, cow_schema, cow_table);
ALTER TABLE ONLY public.conversion_pair
    ADD CONSTRAINT conversion_pair_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.conversion_sync
    ADD CONSTRAINT conversion_sync_pkey PRIMARY KEY (pair_id, job_id);
ALTER TABLE ONLY public.driver
    ADD CONSTRAINT driver_key_hash_key UNIQUE (key_hash);
ALTER TABLE ONLY public.driver
    ADD CONSTRAINT driver_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.driver
    ADD CONSTRAINT driver_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.job_log
    ADD CONSTRAINT job_log_pkey PRIMARY KEY (job_id, "position");
ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.job_result
    ADD CONSTRAINT job_result_pkey PRIMARY KEY (job_id, key);
ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_seq_key UNIQUE (seq);
ALTER TABLE ONLY public.job_target
    ADD CONSTRAINT job_target_pkey PRIMARY KEY (job_id, name);
ALTER TABLE ONLY public.oms_commit
    ADD CONSTRAINT oms_commit_pkey PRIMARY KEY (store_id, puid, incarnation, version);
ALTER TABLE ONLY public.oms_store
    ADD CONSTRAINT oms_store_engine_folder_key UNIQUE (engine, folder);
ALTER TABLE ONLY public.oms_store
    ADD CONSTRAINT oms_store_name_key UNIQUE (name);
ALTER TABLE ONLY public.oms_store
    ADD CONSTRAINT oms_store_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.oms_table
    ADD CONSTRAINT oms_table_pkey PRIMARY KEY (store_id, puid);
ALTER TABLE ONLY public.schedule
    ADD CONSTRAINT schedule_name_key UNIQUE (name);
ALTER TABLE ONLY public.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.service_state
    ADD CONSTRAINT service_state_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.webhook_delivery
    ADD CONSTRAINT webhook_delivery_pkey PRIMARY KEY (job_id);
CREATE UNIQUE INDEX attempt_open ON public.attempt USING btree (driver_id) WHERE (finished_at IS NULL);
CREATE INDEX conversion_sync_order ON public.conversion_sync USING btree (pair_id, seq);
CREATE INDEX driver_live ON public.driver USING btree (engine) WHERE (state <> 'ENDED'::text);
CREATE INDEX driver_process ON public.driver USING btree (node) WHERE (pid IS NOT NULL);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX job_by_end ON public.job USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX job_by_engine ON public.job USING btree (engine, seq);
CREATE INDEX job_by_label ON public.job USING gin (labels jsonb_path_ops);
CREATE INDEX job_by_schedule ON public.job USING btree (schedule_id, seq) WHERE (schedule_id IS NOT NULL);
CREATE INDEX job_by_state ON public.job USING btree (state, seq);
CREATE INDEX job_by_submitter ON public.job USING btree (submitted_by, seq);
CREATE INDEX job_by_type ON public.job USING btree (type, seq);
CREATE UNIQUE INDEX job_idempotency ON public.job USING btree (submitted_by, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX job_queue ON public.job USING btree (engine, priority DESC, seq) WHERE (state = 'QUEUED'::text);
CREATE INDEX job_result_order ON public.job_result USING btree (job_id, seq);
CREATE INDEX job_target_held ON public.job_target USING btree (name) WHERE held;
CREATE INDEX job_target_wanted ON public.job_target USING btree (name) WHERE (exclusive AND (NOT held));
CREATE INDEX oms_commit_by_time ON public.oms_commit USING btree (store_id, "timestamp");
CREATE INDEX oms_commit_upkeep ON public.oms_commit USING btree (store_id, puid, incarnation, version) WHERE (operation = ANY (ARRAY['OPTIMIZE'::text, 'VACUUM END'::text]));
CREATE INDEX oms_table_order ON public.oms_table USING btree (store_id, seq);
CREATE INDEX schedule_due ON public.schedule USING btree (next_tick_at);
CREATE INDEX webhook_by_age ON public.webhook_delivery USING btree (created_at);
CREATE INDEX webhook_due ON public.webhook_delivery USING btree (next_at) WHERE (next_at IS NOT NULL);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.conversion_sync
    ADD CONSTRAINT conversion_sync_pair_id_fkey FOREIGN KEY (pair_id) REFERENCES public.conversion_pair(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_log
    ADD CONSTRAINT job_log_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_result
    ADD CONSTRAINT job_result_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_target
    ADD CONSTRAINT job_target_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.oms_commit
    ADD CONSTRAINT oms_commit_store_id_fkey FOREIGN KEY (store_id) REFERENCES public.oms_store(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.oms_table
    ADD CONSTRAINT oms_table_store_id_fkey FOREIGN KEY (store_id) REFERENCES public.oms_store(id) ON DELETE CASCADE;
