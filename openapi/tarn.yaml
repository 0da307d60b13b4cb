openapi: 3.0.1
info:
  description: A REST control plane for lakehouse upkeep.
  license:
    name: Apache-2.0
    url: https://www.apache.org/licenses/LICENSE-2.0
  title: Tarn
  version: v1
servers:
- url: /
security:
- bearer: []
tags:
- description: Iceberg merge-on-read tables to copy-on-write tables.
  name: Conversions
- description: The Spark targets that jobs run on.
  name: Engines
- description: Removes deleted rows and dropped columns from storage.
  name: Erasures
- description: "Answers from a store's processed commits, with no Spark job."
  name: Insights
- description: "The state, results and log of every submission."
  name: Jobs
- description: "Operational metrics stores of Delta tables, and the jobs on them."
  name: Oms
- description: "Submissions that repeat by cron, or follow commits."
  name: Schedules
- description: The stores and schedules as one document.
  name: Setup
- description: "What converting a table would take, from its metadata."
  name: Surveys
- description: "Who a caller is, and the bearer tokens that admins manage."
  name: Tokens
- description: "Makes Iceberg tables quick to read, in place."
  name: Upkeep
- description: "Calls to your own URL when a job ends, or the health of a schedule\
    \ changes."
  name: Webhooks
paths:
  /api/v1/conversions:
    post:
      operationId: submitConversion
      parameters:
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ConversionRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a conversion
      tags:
      - Conversions
  /api/v1/conversions/drop:
    post:
      operationId: dropConversion
      parameters:
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DropRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Drop a CoW table and free its pins (admin)
      tags:
      - Conversions
  /api/v1/conversions/tables:
    get:
      operationId: listConvertedTables
      parameters:
      - in: query
        name: engine
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: catalog
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: schema
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: morTable
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: health
        required: false
        schema:
          type: array
          items:
            $ref: "#/components/schemas/HealthState"
          nullable: true
      - description: "A part of either table's catalog.schema.name, in any letter\
          \ case."
        in: query
        name: name
        required: false
        schema:
          type: string
          nullable: true
      - description: Only the pairs that this schedule syncs.
        in: query
        name: scheduleId
        required: false
        schema:
          type: string
          format: uuid
          nullable: true
      - description: "source, cowTable, health, lagSeconds, lastSyncedAt, oldestPinAt,\
          \ retainedBytes, method, deletes or engine. A leading - reverses the order."
        in: query
        name: sort
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageConvertedTable"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: List the MoR/CoW pairs and the health of each
      tags:
      - Conversions
  /api/v1/conversions/tables/{id}:
    delete:
      description: Both tables and the pins stay. A job that syncs it brings it back.
      operationId: forgetConvertedTable
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "204":
          description: No Content
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Forget a pair
      tags:
      - Conversions
    get:
      operationId: getConvertedTable
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ConvertedTable"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Get a MoR/CoW pair
      tags:
      - Conversions
  /api/v1/conversions/tables/{id}/syncs:
    get:
      operationId: listPastSyncs
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: integer
          format: int64
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PagePastSync"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "List a pair's last 200 syncs, newest first"
      tags:
      - Conversions
  /api/v1/engines:
    get:
      operationId: listEngines
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageEngine"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "List the engines that the caller may use, with what requests may ask\
        \ of each"
      tags:
      - Engines
  /api/v1/engines/{name}/check:
    post:
      operationId: checkEngine
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Submit a job that tries the engine's callback, versions, executors,\
        \ catalogs and allowed roots"
      tags:
      - Engines
  /api/v1/erasures:
    post:
      description: It destroys the history of the source and of its CoW tables.
      operationId: submitErasure
      parameters:
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ErasureRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a job that removes from storage what a source no longer has
        (admin)
      tags:
      - Erasures
  /api/v1/erasures/blocked:
    get:
      operationId: listBlockedErasures
      parameters:
      - description: "Default: all of them."
        in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageBlockedErasure"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "List the tables whose last erasure was blocked, the longest blocked\
        \ first"
      tags:
      - Erasures
  /api/v1/jobs:
    get:
      operationId: listJobs
      parameters:
      - in: query
        name: state
        required: false
        schema:
          type: array
          items:
            $ref: "#/components/schemas/JobState"
          nullable: true
      - in: query
        name: type
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: engine
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: submittedBy
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: scheduleId
        required: false
        schema:
          type: string
          format: uuid
          nullable: true
      - description: false leaves out the jobs of schedules; true lists only those.
        in: query
        name: scheduled
        required: false
        schema:
          type: boolean
          nullable: true
      - description: key=value; a job must have all that are given.
        in: query
        name: label
        required: false
        schema:
          type: array
          items:
            type: string
          nullable: true
      - description: Created at or after this time.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Created before this time.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      - description: Those that work on tables of this catalog.
        in: query
        name: catalog
        required: false
        schema:
          type: string
          nullable: true
      - description: Those that work on tables of this schema.
        in: query
        name: schema
        required: false
        schema:
          type: string
          nullable: true
      - description: "A part of a schedule's name or of a name in worksOn, in any\
          \ letter case."
        in: query
        name: name
        required: false
        schema:
          type: string
          nullable: true
      - description: Those that work on this store.
        in: query
        name: store
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageJob"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "List jobs, newest first"
      tags:
      - Jobs
  /api/v1/jobs/{id}:
    get:
      operationId: getJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      - description: "Answer as soon as the job ends, or after this long; 60s at most."
        example: 30s
        in: query
        name: wait
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Get a job, or wait for its end"
      tags:
      - Jobs
  /api/v1/jobs/{id}/can-rerun:
    get:
      operationId: canRerunJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Permission"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Say whether the caller could rerun a job now, and if not, why"
      tags:
      - Jobs
  /api/v1/jobs/{id}/cancel:
    post:
      description: A job that has ended is returned as it is.
      operationId: cancelJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Cancel a job
      tags:
      - Jobs
  /api/v1/jobs/{id}/logs:
    get:
      operationId: getJobLog
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      - in: query
        name: offset
        required: false
        schema:
          type: integer
          format: int64
          default: 0
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          default: 1000
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LogPage"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Read a job's log from an offset, counted in lines"
      tags:
      - Jobs
  /api/v1/jobs/{id}/rerun:
    post:
      operationId: rerunJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Submit what a failed or cancelled job left undone, as a new job"
      tags:
      - Jobs
  /api/v1/jobs/{id}/results:
    get:
      operationId: listJobResults
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      - in: query
        name: status
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      - description: "A part of the name or path of what a result is about, in any\
          \ letter case."
        in: query
        name: name
        required: false
        schema:
          type: string
          nullable: true
      - description: "name, status (failures first), or a field that holds a number,\
          \ such as durationMs; or several, with commas. A leading - reverses the\
          \ order."
        in: query
        name: sort
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageJobResult"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "List a job's results, one per table"
      tags:
      - Jobs
  /api/v1/jobs/{id}/webhook:
    get:
      operationId: getWebhookDelivery
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WebhookDelivery"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: See whether an ended job's webhook has arrived
      tags:
      - Webhooks
  /api/v1/me:
    get:
      operationId: getMe
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Me"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Say who the caller is
      tags:
      - Tokens
  /api/v1/oms/stores:
    get:
      operationId: listStores
      parameters:
      - in: query
        name: health
        required: false
        schema:
          type: array
          items:
            $ref: "#/components/schemas/HealthState"
          nullable: true
      - description: "A part of its name, in any letter case."
        in: query
        name: name
        required: false
        schema:
          type: string
          nullable: true
      - description: "name, health or lastRefreshedAt. A leading - reverses the order."
        in: query
        name: sort
        required: false
        schema:
          type: string
          nullable: true
      - description: "Default: all of them."
        in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageOmsStore"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: List the stores
      tags:
      - Oms
  /api/v1/oms/stores/{store}:
    delete:
      operationId: deleteStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: "An ETag. If it has changed since, the answer is 412."
        in: header
        name: If-Match
        required: false
        schema:
          type: string
      responses:
        "204":
          description: No Content
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Forget a store; its tables in the lake stay
      tags:
      - Oms
    get:
      operationId: getStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OmsStore"
          description: OK
          headers:
            ETag:
              description: "For If-Match. It changes with the settings, and not with\
                \ run state."
              schema:
                type: string
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Get a store
      tags:
      - Oms
    put:
      description: "It takes what a GET returns, and touches no storage; the store's\
        \ next job does."
      operationId: putStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: "An ETag. If it has changed since, the answer is 412."
        in: header
        name: If-Match
        required: false
        schema:
          type: string
      - description: "With *, the answer is 412 if it exists."
        in: header
        name: If-None-Match
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OmsStoreRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OmsStore"
          description: OK
          headers:
            ETag:
              description: "For If-Match. It changes with the settings, and not with\
                \ run state."
              schema:
                type: string
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Declare a store, or replace its settings and sources"
      tags:
      - Oms
  /api/v1/oms/stores/{store}/can-edit:
    get:
      operationId: canEditStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Permission"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Say whether the caller could change a store's settings, and if not,\
        \ why"
      tags:
      - Oms
  /api/v1/oms/stores/{store}/configure-paths:
    post:
      operationId: configureStorePaths
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OmsRequest"
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a job that finds the tables of the store's sources
      tags:
      - Oms
  /api/v1/oms/stores/{store}/ingest:
    post:
      operationId: ingestStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OmsRequest"
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a job that copies new commits into rawactions
      tags:
      - Oms
  /api/v1/oms/stores/{store}/initialize:
    post:
      operationId: initializeStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OmsRequest"
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Submit a job that creates the store's missing tables, or with reset\
        \ (admin) wipes it"
      tags:
      - Oms
  /api/v1/oms/stores/{store}/insights/activity:
    get:
      operationId: getActivity
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - description: "minute, hour, day (the default), week or month."
        in: query
        name: interval
        required: false
        schema:
          type: string
          nullable: true
      - description: "The length of each ranking. Default: 10."
        in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Activity"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Commits, rows and bytes over time; the busiest tables; the slowest\
        \ and largest writes"
      tags:
      - Insights
  /api/v1/oms/stores/{store}/insights/audit:
    get:
      operationId: getAudit
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - example: DELETE
        in: query
        name: operation
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      - description: "Who made the commit, in any letter case."
        in: query
        name: user
        required: false
        schema:
          type: string
          nullable: true
      - description: "Words, in any letter case. Each must be a part of database.table,\
          \ the operation, the mode or the user."
        in: query
        name: search
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageAuditEntry"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "What changed a table and when, newest first"
      tags:
      - Insights
  /api/v1/oms/stores/{store}/insights/growth:
    get:
      operationId: getGrowth
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - description: "minute, hour, day (the default), week or month."
        in: query
        name: interval
        required: false
        schema:
          type: string
          nullable: true
      - description: "The length of each ranking. Default: 10."
        in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Growth"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Size and file count over time, per table and database"
      tags:
      - Insights
  /api/v1/oms/stores/{store}/insights/health:
    get:
      description: As of "to"; "from" has no effect.
      operationId: getHealth
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      - description: "Words, in any letter case. Each must be a part of database.table."
        in: query
        name: search
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Tables ranked by small files, hidden rows, removed files and unusual\
        \ silence, with the SQL that mends each"
      tags:
      - Insights
  /api/v1/oms/stores/{store}/insights/layout:
    get:
      description: As of "to"; "from" has no effect.
      operationId: getLayout
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageTableLayout"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Each table's size, columns of its layout and last upkeep, the largest\
        \ first"
      tags:
      - Insights
  /api/v1/oms/stores/{store}/insights/schema-changes:
    get:
      operationId: getSchemaChanges
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: kind
        required: false
        schema:
          type: array
          items:
            $ref: "#/components/schemas/SchemaChangeKind"
          nullable: true
      - description: "A column by its old or new name, or a property, in any letter\
          \ case."
        in: query
        name: column
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      - description: "Words, in any letter case. Each must be a part of database.table,\
          \ the column or property, or the user."
        in: query
        name: search
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageSchemaChange"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Which commit changed a column, the protocol or a property, and who\
        \ made it, newest first"
      tags:
      - Insights
  /api/v1/oms/stores/{store}/insights/writers:
    get:
      operationId: getWriters
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - description: "The length of each ranking. Default: 10."
        in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Writers"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "The most active users, clusters and engines, and the tables that each\
        \ changed"
      tags:
      - Insights
  /api/v1/oms/stores/{store}/process:
    post:
      operationId: processStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OmsRequest"
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a job that brings the snapshots and the read routes up to rawactions
      tags:
      - Oms
  /api/v1/oms/stores/{store}/refresh:
    post:
      operationId: refreshStore
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OmsRequest"
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Submit whatever is needed of initialize, configure-paths, ingest and\
        \ process"
      tags:
      - Oms
  /api/v1/oms/stores/{store}/tables:
    get:
      operationId: listStoreTables
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: query
        name: database
        required: false
        schema:
          type: string
          nullable: true
      - description: "A table's name, database.table, or puid."
        in: query
        name: table
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      - description: "A part of its database.table or its path, in any letter case."
        in: query
        name: name
        required: false
        schema:
          type: string
          nullable: true
      - in: query
        name: condition
        required: false
        schema:
          $ref: "#/components/schemas/TableCondition"
      - description: "name, version, lastCommitAt, numFiles, totalBytes or numRows.\
          \ A leading - reverses the order."
        in: query
        name: sort
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageOmsTableState"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: List the tables that a store follows
      tags:
      - Oms
  /api/v1/oms/stores/{store}/tables/{puid}:
    get:
      operationId: getStoreTable
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: path
        name: puid
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OmsTableState"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Get a table that a store follows
      tags:
      - Oms
  /api/v1/oms/stores/{store}/tables/{puid}/commits:
    get:
      operationId: listTableCommits
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: path
        name: puid
        required: true
        schema:
          type: string
      - description: Commits at or after this time or UTC date.
        in: query
        name: from
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - description: Commits before this time or UTC date.
        in: query
        name: to
        required: false
        schema:
          type: string
          format: date-time
          nullable: true
      - in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageOmsCommit"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "List a table's commits, newest first"
      tags:
      - Oms
  /api/v1/oms/stores/{store}/tables/{puid}/history:
    delete:
      description: "The table itself is not touched, and its current figures stay."
      operationId: forgetTableHistory
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: path
        name: puid
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a job that removes a table's history from the store (admin)
      tags:
      - Oms
  /api/v1/oms/stores/{store}/upkeep:
    post:
      description: The caller's scopes must allow changing each table. A finding clears
        at the store's next refresh.
      operationId: submitStoreUpkeep
      parameters:
      - in: path
        name: store
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OmsUpkeepRequest"
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Submit a job that runs Delta's OPTIMIZE, REORG or (admin) VACUUM for\
        \ the store's findings, worst first"
      tags:
      - Oms
  /api/v1/schedules:
    get:
      operationId: listSchedules
      parameters:
      - in: query
        name: health
        required: false
        schema:
          type: array
          items:
            $ref: "#/components/schemas/HealthState"
          nullable: true
      - description: Those that work on tables of this catalog.
        in: query
        name: catalog
        required: false
        schema:
          type: string
          nullable: true
      - description: Those that work on tables of this schema.
        in: query
        name: schema
        required: false
        schema:
          type: string
          nullable: true
      - description: "A part of a schedule's name or of a name in worksOn, in any\
          \ letter case."
        in: query
        name: name
        required: false
        schema:
          type: string
          nullable: true
      - description: Those that work on this store.
        in: query
        name: store
        required: false
        schema:
          type: string
          nullable: true
      - description: "name, health, nextTickAt or lastSucceededAt. A leading - reverses\
          \ the order."
        in: query
        name: sort
        required: false
        schema:
          type: string
          nullable: true
      - description: "Default: all of them."
        in: query
        name: limit
        required: false
        schema:
          type: integer
          format: int32
          nullable: true
      - in: query
        name: cursor
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageSchedule"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: List the schedules
      tags:
      - Schedules
    post:
      operationId: createSchedule
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ScheduleRequest"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
          description: Created
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Create a schedule
      tags:
      - Schedules
  /api/v1/schedules/{id}:
    delete:
      operationId: deleteSchedule
      parameters:
      - description: The schedule's id or name.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: "An ETag. If it has changed since, the answer is 412."
        in: header
        name: If-Match
        required: false
        schema:
          type: string
      responses:
        "204":
          description: No Content
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Delete a schedule; its jobs stay
      tags:
      - Schedules
    get:
      operationId: getSchedule
      parameters:
      - description: The schedule's id or name.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
          description: OK
          headers:
            ETag:
              description: "For If-Match. It changes with the settings, and not with\
                \ run state."
              schema:
                type: string
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Get a schedule
      tags:
      - Schedules
    put:
      description: It takes what a GET returns. A secret that is given as *** stays
        as it is stored.
      operationId: replaceSchedule
      parameters:
      - description: The schedule's id or name.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: "An ETag. If it has changed since, the answer is 412."
        in: header
        name: If-Match
        required: false
        schema:
          type: string
      - description: "With *, the answer is 412 if it exists."
        in: header
        name: If-None-Match
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ScheduleRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
          description: OK
          headers:
            ETag:
              description: "For If-Match. It changes with the settings, and not with\
                \ run state."
              schema:
                type: string
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Replace a schedule, or create one by name"
      tags:
      - Schedules
  /api/v1/schedules/{id}/can-edit:
    get:
      operationId: canEditSchedule
      parameters:
      - description: The schedule's id or name.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Permission"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Say whether the caller could save a schedule as it is, and if not,\
        \ why"
      tags:
      - Schedules
  /api/v1/schedules/{id}/pause:
    post:
      operationId: pauseSchedule
      parameters:
      - description: The schedule's id or name.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Pause a schedule; a job that it has submitted goes on
      tags:
      - Schedules
  /api/v1/schedules/{id}/resume:
    post:
      operationId: resumeSchedule
      parameters:
      - description: The schedule's id or name.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Resume a schedule from its next tick
      tags:
      - Schedules
  /api/v1/schedules/{id}/run:
    post:
      description: "The caller needs what submitting that job needs. A paused schedule\
        \ stays paused, and no tick is moved. It is refused while a job of the schedule\
        \ has not ended."
      operationId: runSchedule
      parameters:
      - description: The schedule's id or name.
        in: path
        name: id
        required: true
        schema:
          type: string
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a schedule's whole job now
      tags:
      - Schedules
  /api/v1/setup:
    get:
      operationId: exportSetup
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Setup"
          description: OK
          headers:
            ETag:
              description: "For If-Match. It changes with the settings, and not with\
                \ run state."
              schema:
                type: string
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Get the stores and schedules by name, with no run state, and secrets\
        \ masked"
      tags:
      - Setup
  /api/v1/setup/apply:
    post:
      operationId: applySetup
      parameters:
      - description: "An ETag. If it has changed since, the answer is 412."
        in: header
        name: If-Match
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SetupRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SetupChanges"
          description: OK
          headers:
            ETag:
              description: "For If-Match. It changes with the settings, and not with\
                \ run state."
              schema:
                type: string
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Make the stores and schedules what the document says, or change nothing"
      tags:
      - Setup
  /api/v1/surveys:
    post:
      operationId: submitSurvey
      parameters:
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SurveyRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Submit a job that counts each table's delete files, and recommends\
        \ how to convert it"
      tags:
      - Surveys
  /api/v1/tokens:
    get:
      operationId: listTokens
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageToken"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "List the tokens, without their secrets"
      tags:
      - Tokens
    post:
      operationId: createToken
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TokenRequest"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Token"
          description: Created
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Create a token
      tags:
      - Tokens
  /api/v1/tokens/{id}:
    delete:
      operationId: revokeToken
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
      responses:
        "204":
          description: No Content
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: "Revoke a token, at once and on every replica"
      tags:
      - Tokens
  /api/v1/upkeep:
    post:
      description: It changes no row. Only an admin may give expireAfter.
      operationId: submitUpkeep
      parameters:
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpkeepRequest"
        required: true
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: Accepted
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Submit a job that resolves the deletes of tables and merges their small
        files
      tags:
      - Upkeep
  /api/v1/webhooks/secret:
    get:
      operationId: getWebhookSecret
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WebhookSecret"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Get the secret that webhooks are signed with (admin)
      tags:
      - Webhooks
components:
  responses:
    Problem:
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
      description: The request was refused or failed; code says why.
  schemas:
    Activity:
      type: object
      properties:
        databases:
          type: array
          items:
            $ref: "#/components/schemas/DatabaseActivity"
        interval:
          $ref: "#/components/schemas/Interval"
        largestWrites:
          type: array
          items:
            $ref: "#/components/schemas/TableWrite"
        operations:
          type: array
          description: "Every operation, the most frequent first."
          items:
            $ref: "#/components/schemas/OperationActivity"
        periods:
          type: array
          description: "The periods that have a commit, oldest first."
          items:
            $ref: "#/components/schemas/ActivityPeriod"
        slowestWrites:
          type: array
          description: Of the commits whose writer recorded a duration.
          items:
            $ref: "#/components/schemas/TableWrite"
        tables:
          type: array
          description: "The busiest, by commits."
          items:
            $ref: "#/components/schemas/TableActivity"
      required:
      - databases
      - interval
      - largestWrites
      - operations
      - periods
      - slowestWrites
      - tables
    ActivityPeriod:
      type: object
      description: "The periods that have a commit, oldest first."
      properties:
        bytesWritten:
          type: integer
          format: int64
        commits:
          type: integer
          format: int64
        rowsWritten:
          type: integer
          format: int64
          nullable: true
        start:
          type: string
          format: date-time
      required:
      - bytesWritten
      - commits
      - start
    Attempt:
      type: object
      properties:
        clusterId:
          type: string
          description: "The driver's YARN application, or its Kubernetes pod as namespace/name."
          nullable: true
        clusterStatus:
          type: string
          description: "What YARN or Kubernetes last said of it, such as why it waits;\
            \ or Killed, if Tarn ended it."
          nullable: true
        error:
          allOf:
          - $ref: "#/components/schemas/JobError"
          nullable: true
        finishedAt:
          type: string
          format: date-time
          nullable: true
        number:
          type: integer
          format: int32
        sparkApplicationId:
          type: string
          nullable: true
        startedAt:
          type: string
          format: date-time
        state:
          $ref: "#/components/schemas/JobState"
      required:
      - number
      - startedAt
      - state
    AuditEntry:
      type: object
      properties:
        cluster:
          type: string
          nullable: true
        database:
          type: string
        engine:
          type: string
          nullable: true
        filesAdded:
          type: integer
          format: int64
        filesRemoved:
          type: integer
          format: int64
          description: "Files that were rewritten, removed or given a deletion vector."
        incarnation:
          type: integer
          format: int32
        mode:
          type: string
          description: "A write's mode, such as Append or Overwrite, or a stream's\
            \ output mode."
          nullable: true
        operation:
          type: string
          nullable: true
        predicate:
          type: string
          description: "Admins only: null for other roles."
          nullable: true
        puid:
          type: string
        rowsDeleted:
          type: integer
          format: int64
          description: "As the writer recorded it; for a DELETE, else from the files'\
            \ row counts."
          nullable: true
        rowsRemoved:
          type: integer
          format: int64
          description: "Live rows in the removed files, copied ones included."
          nullable: true
        rowsUpdated:
          type: integer
          format: int64
          nullable: true
        rowsWritten:
          type: integer
          format: int64
          description: "The rows of its new files, as in the activity: 0 for a compaction."
          nullable: true
        table:
          type: string
        timestamp:
          type: string
          format: date-time
        user:
          type: string
          nullable: true
        vacuumedAt:
          type: string
          format: date-time
          description: The latest such VACUUM.
          nullable: true
        vacuumedSince:
          type: boolean
          description: "Whether a VACUUM has completed since. It keeps files within\
            \ its retention, and rows that a deletion vector hides."
        version:
          type: integer
          format: int64
      required:
      - database
      - filesAdded
      - filesRemoved
      - incarnation
      - puid
      - table
      - timestamp
      - vacuumedSince
      - version
    BlockedErasure:
      type: object
      properties:
        blockers:
          type: array
          description: Empty for a caller who may not read the job.
          items:
            $ref: "#/components/schemas/Blocker"
        engine:
          type: string
        jobId:
          type: string
          format: uuid
          description: "The last erasure that was blocked, if the caller may read\
            \ it."
          nullable: true
        since:
          type: string
          format: date-time
          description: When the first of these erasures was blocked.
        source:
          type: string
          description: "For a CoW table, the full name of its source."
          nullable: true
        table:
          type: string
          description: Its full name.
      required:
      - blockers
      - engine
      - since
      - table
    Blocker:
      type: object
      properties:
        kind:
          $ref: "#/components/schemas/BlockerKind"
        name:
          type: string
          description: "The name of the tag or branch, or the id of the snapshot."
        reason:
          type: string
          description: "Why it is in the way, and what would clear it."
      required:
      - kind
      - name
      - reason
    BlockerKind:
      type: string
      enum:
      - TAG
      - BRANCH
      - SNAPSHOT
    Change:
      type: object
      properties:
        action:
          $ref: "#/components/schemas/ChangeAction"
        differences:
          type: array
          items:
            $ref: "#/components/schemas/Difference"
        kind:
          $ref: "#/components/schemas/DeclarationKind"
        name:
          type: string
      required:
      - action
      - differences
      - kind
      - name
    ChangeAction:
      type: string
      enum:
      - CREATE
      - UPDATE
      - DELETE
      - UNCHANGED
    CheckRequest:
      type: object
      properties:
        engine:
          type: string
      required:
      - engine
    CheckResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          item:
            type: string
            description: "What was tried, such as 'catalog lake'."
          message:
            type: string
          status:
            $ref: "#/components/schemas/CheckStatus"
        required:
        - item
        - message
        - status
    CheckStatus:
      type: string
      enum:
      - OK
      - FAILED
    ConversionRequest:
      type: object
      properties:
        branch:
          type: string
          description: "The source's branch that the CoW table shows as its main.\
            \ Default: the pair's, at first main."
          nullable: true
        columns:
          type: array
          description: "The only columns that the CoW table gets, so a column that\
            \ is added later stays out. A field of a struct is dotted. It replaces\
            \ excludeColumns. MIRROR only. Default: the pair's, at first all."
          items:
            type: string
          nullable: true
        compactSource:
          type: boolean
          description: "Also commit the rewritten files to the source's main branch.\
            \ REGISTER only. Default: false."
          nullable: true
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        deletes:
          allOf:
          - $ref: "#/components/schemas/Deletes"
          description: "How deleted rows are left out: by REWRITE of their files,\
            \ by POSITIONS deletes (format 2) or by deletion VECTORS (format 3, for\
            \ good). REGISTER and MIRROR only. Default: the pair's, at first REWRITE."
          nullable: true
        dryRun:
          type: boolean
          description: "Report what would be rewritten, and change no table. Default:\
            \ false."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        excludeColumns:
          type: array
          description: "The columns of which no byte reaches the CoW table, also after\
            \ a rename. A field of a struct is dotted. It replaces columns. MIRROR\
            \ only. Default: the pair's, at first none."
          items:
            type: string
          nullable: true
        freshness:
          type: string
          description: "How long a pair may go without a good sync, or a followed\
            \ pair may lag, before it is STALE. It stays with the pair until a job\
            \ gives another, or the word default, which leaves it to the pair's schedules."
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        mergeSmallFiles:
          type: boolean
          description: "Merge small files, the earlier copies among them. REGISTER\
            \ and MIRROR only. Default: the pair's, at first false."
          nullable: true
        method:
          allOf:
          - $ref: "#/components/schemas/Method"
          description: "MIRROR copies the source's files. REGISTER shares them, so\
            \ a purge of its table can destroy the source. Naming MIRROR turns any\
            \ pair into a mirror. Default: the pair's; for a new pair MIRROR, or REGISTER\
            \ with compactSource."
          nullable: true
        outputPath:
          type: string
          description: A folder to which each run adds a Parquet file of its results.
          nullable: true
        parallelism:
          type: integer
          format: int32
          description: "How many tables are synced at a time. Default: 4."
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        reset:
          type: array
          description: The options of each pair that go back to their defaults. The
            word default in place of an option's value does the same.
          items:
            $ref: "#/components/schemas/PairOption"
          nullable: true
        retain:
          type: string
          description: "How long a superseded CoW snapshot stays readable. 0s holds\
            \ for this run only. Default: the pair's; at first 24h, within 10 times\
            \ the table's size and 500 snapshots."
          nullable: true
        retainCount:
          type: integer
          format: int32
          description: "How many superseded CoW snapshots are kept at most, whatever\
            \ retain says. Default: the pair's, at first none."
          nullable: true
        rewriteAbove:
          type: number
          format: double
          description: "With POSITIONS or VECTORS, a file is rewritten once more than\
            \ this share of its rows is gone, from 0 to 1. Default: the pair's, at\
            \ first 0.3."
          nullable: true
        syncJson:
          type: string
          description: The path of a batch file that holds syncs.
          nullable: true
        syncs:
          type: array
          description: The tables and schemas to convert. Give this or syncJson.
          items:
            $ref: "#/components/schemas/SyncInput"
          nullable: true
        tags:
          type: array
          description: "Glob patterns of the source's tags that the CoW table gets\
            \ too. Default: the pair's, at first none."
          items:
            type: string
          nullable: true
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        verify:
          type: boolean
          description: "Compare both tables' rows before publishing; publish nothing\
            \ if they differ. Default: false."
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
    ConversionResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          branch:
            type: string
            description: The source's branch that the CoW table shows. Absent for
              main.
            nullable: true
          bytesWritten:
            type: integer
            format: int64
            description: "Bytes of new data and delete files; for a dry run, of the\
              \ files that would be rewritten."
            nullable: true
          catalog:
            type: string
          columns:
            type: array
            description: The only columns that the CoW table gets. Empty if it has
              no such list.
            items:
              type: string
            nullable: true
          cowCatalog:
            type: string
            description: Absent in the results of releases that had no MIRROR.
            nullable: true
          cowSchema:
            type: string
          cowSnapshotId:
            type: string
            nullable: true
          cowTable:
            type: string
            nullable: true
          deleteFilesApplied:
            type: integer
            format: int64
            nullable: true
          deletes:
            allOf:
            - $ref: "#/components/schemas/Deletes"
            description: How the CoW table leaves out deleted rows.
            nullable: true
          durationMs:
            type: integer
            format: int64
          errorCode:
            type: string
            nullable: true
          excludeColumns:
            type: array
            description: "The columns that the CoW table leaves out, as they were\
              \ named."
            items:
              type: string
            nullable: true
          extraBytes:
            type: integer
            format: int64
            description: Bytes of the data files that are held only for the CoW table.
            nullable: true
          filesReused:
            type: integer
            format: int64
            description: Data files that the CoW table lists and this run did not
              write.
            nullable: true
          filesRewritten:
            type: integer
            format: int64
            description: "Source data files that this run rewrote, or that a dry run\
              \ would."
            nullable: true
          lagSeconds:
            type: number
            format: double
            description: "When this sync published: the age of the oldest source commit\
              \ that it added. Absent for a first sync, and for one that published\
              \ nothing."
            nullable: true
          leftovers:
            type: array
            description: The files and pins of other tables that had the CoW table's
              name. Absent if the run did not look.
            items:
              type: string
            nullable: true
          mergeSmallFiles:
            type: boolean
            nullable: true
          message:
            type: string
            nullable: true
          metadataLocation:
            type: string
            description: The CoW table's current metadata file.
            nullable: true
          method:
            allOf:
            - $ref: "#/components/schemas/Method"
            nullable: true
          morTable:
            type: string
            description: Absent when a whole-schema entry failed before its tables
              were listed.
            nullable: true
          oldestPinAt:
            type: string
            format: date-time
            description: When the oldest source snapshot that Tarn still pins for
              this table was committed.
            nullable: true
          primaryKey:
            type: array
            description: CDC only. Empty for the source's identifier fields.
            items:
              type: string
            nullable: true
          retain:
            type: string
            description: Absent while the pair has the default.
            nullable: true
          retainCount:
            type: integer
            format: int32
            nullable: true
          retainedBytes:
            type: integer
            format: int64
            description: "Bytes of all data and metadata, in either table's folder,\
              \ that exist only for the CoW table and its history."
            nullable: true
          rewriteAbove:
            type: number
            format: double
            nullable: true
          rowCount:
            type: integer
            format: int64
            nullable: true
          rowsDeleted:
            type: integer
            format: int64
            description: CDC only.
            nullable: true
          rowsUpserted:
            type: integer
            format: int64
            description: CDC only.
            nullable: true
          schema:
            type: string
          sourceCompacted:
            type: boolean
            nullable: true
          sourceSnapshotId:
            type: string
            description: The source snapshot whose rows the CoW table shows.
            nullable: true
          sourceVersion:
            type: string
            description: "Stands for the rows, schema, layout and properties of the\
              \ source that the CoW table shows. Compare it only with another."
            nullable: true
          startedAt:
            type: string
            format: date-time
          status:
            $ref: "#/components/schemas/SyncStatus"
          tags:
            type: array
            description: The patterns of the source's tags that the CoW table gets.
            items:
              type: string
            nullable: true
        required:
        - catalog
        - cowSchema
        - durationMs
        - schema
        - startedAt
        - status
    ConvertedTable:
      type: object
      properties:
        branch:
          type: string
          description: The source's branch that the CoW table shows. Null for main.
          nullable: true
        catalog:
          type: string
        checkedAt:
          type: string
          format: date-time
          description: When a watcher or a sync last looked at the source.
          nullable: true
        columns:
          type: array
          description: The only columns that the CoW table gets. Empty if it has no
            such list.
          items:
            type: string
            description: The only columns that the CoW table gets. Empty if it has
              no such list.
        cowCatalog:
          type: string
        cowSchema:
          type: string
        cowTable:
          type: string
        deletes:
          allOf:
          - $ref: "#/components/schemas/Deletes"
          nullable: true
        engine:
          type: string
        excludeColumns:
          type: array
          description: "The columns that the CoW table leaves out, as they were named."
          items:
            type: string
            description: "The columns that the CoW table leaves out, as they were\
              \ named."
        failuresInARow:
          type: integer
          format: int32
        followed:
          type: boolean
          description: "Whether a schedule with the trigger COMMIT syncs it, paused\
            \ or not."
        freshness:
          type: string
          description: "As given, or the default from its schedules. A followed pair\
            \ is stale when its lag, or the time since checkedAt, is longer; another\
            \ when it has had no good sync for longer. Null if it is never stale."
          nullable: true
        health:
          $ref: "#/components/schemas/HealthState"
        healthReason:
          type: string
          description: "Why it is PENDING, STALE or FAILING; null while it is OK."
          nullable: true
        id:
          type: integer
          format: int64
        lagSeconds:
          type: number
          format: double
          description: "The age of the oldest source commit that the CoW table does\
            \ not show; 0 if there is none. Null unless it is followed and has had\
            \ a sync, and while nothing watches it."
          nullable: true
        lastError:
          allOf:
          - $ref: "#/components/schemas/SyncError"
          nullable: true
        lastJobId:
          type: string
          format: uuid
          description: Null until its first job has reached it.
          nullable: true
        lastSyncedAt:
          type: string
          format: date-time
          description: The end of the last good sync; null if there was none.
          nullable: true
        leftovers:
          type: array
          description: The files and pins of other tables that had the CoW table's
            name. Only a drop deletes them.
          items:
            type: string
            description: The files and pins of other tables that had the CoW table's
              name. Only a drop deletes them.
        mergeSmallFiles:
          type: boolean
          nullable: true
        method:
          $ref: "#/components/schemas/Method"
        minInterval:
          type: string
          description: The least time between two of its syncs. Null unless it is
            followed.
          nullable: true
        morTable:
          type: string
        oldestPinAt:
          type: string
          format: date-time
          description: When the oldest source snapshot that Tarn pins was committed.
          nullable: true
        primaryKey:
          type: array
          description: CDC only. Empty for the source's identifier fields.
          items:
            type: string
            description: CDC only. Empty for the source's identifier fields.
          nullable: true
        retain:
          type: string
          description: "Null for the default: 24h, which has bounds unless there is\
            \ a retainCount."
          nullable: true
        retainCount:
          type: integer
          format: int32
          nullable: true
        retainedBytes:
          type: integer
          format: int64
          description: "Bytes of all data and metadata that exist only for the CoW\
            \ table and its history, as last known."
          nullable: true
        rewriteAbove:
          type: number
          format: double
          nullable: true
        schema:
          type: string
        sourceSnapshotId:
          type: string
          description: The source snapshot that the CoW table shows.
          nullable: true
        tags:
          type: array
          description: The patterns of the source's tags that the CoW table gets.
          items:
            type: string
            description: The patterns of the source's tags that the CoW table gets.
      required:
      - catalog
      - columns
      - cowCatalog
      - cowSchema
      - cowTable
      - engine
      - excludeColumns
      - failuresInARow
      - followed
      - health
      - id
      - leftovers
      - method
      - morTable
      - schema
      - tags
    DatabaseActivity:
      type: object
      properties:
        bytesWritten:
          type: integer
          format: int64
        commits:
          type: integer
          format: int64
        database:
          type: string
        rowsWritten:
          type: integer
          format: int64
          nullable: true
      required:
      - bytesWritten
      - commits
      - database
    DatabaseGrowth:
      type: object
      description: The largest at the end.
      properties:
        database:
          type: string
        points:
          type: array
          items:
            $ref: "#/components/schemas/GrowthPoint"
      required:
      - database
      - points
    DeclarationKind:
      type: string
      enum:
      - STORE
      - SCHEDULE
    DeleteFiles:
      type: object
      properties:
        equality:
          type: integer
          format: int64
        position:
          type: integer
          format: int64
        vectors:
          type: integer
          format: int64
      required:
      - equality
      - position
      - vectors
    Deletes:
      type: string
      enum:
      - REWRITE
      - POSITIONS
      - VECTORS
    Difference:
      type: object
      properties:
        field:
          type: string
        from:
          type: string
          nullable: true
        to:
          type: string
          nullable: true
      required:
      - field
    DropRequest:
      type: object
      properties:
        catalog:
          type: string
          description: "The source's catalog, and the CoW table's unless cowCatalog\
            \ is given."
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        cowCatalog:
          type: string
          nullable: true
        cowSchema:
          type: string
          nullable: true
        cowTable:
          type: string
          description: "The table to drop. Default: {morTable}_cow."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        morTable:
          type: string
          description: The source. It is never dropped.
          nullable: true
        onlyLeftovers:
          type: boolean
          description: "Keep the table, and delete only the files and pins that earlier\
            \ tables of its name left."
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        schema:
          type: string
          description: "The source's schema, and the CoW table's unless cowSchema\
            \ is given."
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
      required:
      - catalog
      - schema
    Engine:
      type: object
      properties:
        allowedConf:
          type: array
          items:
            type: string
        allowedRoots:
          type: array
          items:
            type: string
        keepWarm:
          type: string
        maxRunning:
          type: integer
          format: int32
        name:
          type: string
      required:
      - allowedConf
      - allowedRoots
      - keepWarm
      - maxRunning
      - name
    ErasureRequest:
      type: object
      properties:
        catalog:
          type: string
          description: "The Iceberg catalog, as the engine's Spark settings name it."
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        dryRun:
          type: boolean
          description: "Say what would go, and change no table. Default: false."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        keep:
          type: string
          description: "Spare the history that is newer. Default: none is spared."
          example: 7d
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        schema:
          type: string
          description: Nested schemas are dotted; backticks protect a dot.
        table:
          type: string
          description: "The source. Default: every table of the schema."
          nullable: true
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
      required:
      - catalog
      - schema
    ErasureResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          blockers:
            type: array
            description: What keeps removed rows or columns in storage.
            items:
              $ref: "#/components/schemas/Blocker"
          bytesWritten:
            type: integer
            format: int64
            nullable: true
          catalog:
            type: string
          columns:
            type: array
            description: The dropped columns that those files held.
            items:
              type: string
          durationMs:
            type: integer
            format: int64
          errorCode:
            type: string
            nullable: true
          filesDeleted:
            type: integer
            format: int64
            description: The files of every kind that were deleted from storage.
            nullable: true
          filesRewritten:
            type: integer
            format: int64
            description: "The data files that were replaced, since they held removed\
              \ rows or columns."
            nullable: true
          message:
            type: string
            nullable: true
          schema:
            type: string
          snapshotsExpired:
            type: integer
            format: int32
            nullable: true
          source:
            type: string
            description: "For a CoW table, the full name of its source."
            nullable: true
          sparedUntil:
            type: string
            format: date-time
            description: History that keep spares still holds removed values. An erasure
              after this time removes those. Absent if there are none.
            nullable: true
          status:
            $ref: "#/components/schemas/ErasureStatus"
          table:
            type: string
            description: Absent when the schema's tables could not be listed.
            nullable: true
          unseen:
            type: array
            description: "Where removed values may still be, since Tarn cannot look\
              \ there."
            items:
              type: string
        required:
        - blockers
        - catalog
        - columns
        - durationMs
        - schema
        - status
        - unseen
    ErasureStatus:
      type: string
      enum:
      - ERASED
      - BLOCKED
      - PLANNED
      - SKIPPED
      - FAILED
    Fault:
      type: object
      description: Each wrong field of an invalid request.
      properties:
        field:
          type: string
          description: "Where the fault is, such as syncs[0].catalog."
        message:
          type: string
          description: What is wrong there.
      required:
      - field
      - message
    Finding:
      type: object
      properties:
        kind:
          $ref: "#/components/schemas/FindingKind"
        reason:
          type: string
        score:
          type: number
          format: double
          description: From 0 to 1; higher is worse.
        sql:
          type: string
          description: "Spark SQL that mends it or, for silence and lag, shows who\
            \ wrote last."
      required:
      - kind
      - reason
      - score
      - sql
    FindingKind:
      type: string
      enum:
      - SMALL_FILES
      - HIDDEN_ROWS
      - SILENCE
      - REMOVED_FILES
      - LAG
    Growth:
      type: object
      properties:
        databases:
          type: array
          description: The largest at the end.
          items:
            $ref: "#/components/schemas/DatabaseGrowth"
        interval:
          $ref: "#/components/schemas/Interval"
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableGrowth"
        total:
          type: array
          description: All selected tables together.
          items:
            $ref: "#/components/schemas/GrowthPoint"
      required:
      - databases
      - interval
      - tables
      - total
    GrowthPoint:
      type: object
      properties:
        numFiles:
          type: integer
          format: int64
        start:
          type: string
          format: date-time
        totalBytes:
          type: integer
          format: int64
      required:
      - numFiles
      - start
      - totalBytes
    Health:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/TableHealth"
        logsSeenAt:
          type: string
          format: date-time
          description: When the store last saw the tables' logs. Silence is judged
            as of then.
          nullable: true
        next:
          type: string
          description: The cursor of the next tables; null at the end.
          nullable: true
        notRefreshed:
          type: string
          description: Says so if that is longer ago than it should be; otherwise
            null.
          nullable: true
        tablesChecked:
          type: integer
          format: int32
          description: How many tables were looked at.
        tablesWithFindings:
          type: integer
          format: int32
          description: How many of them have a finding.
      required:
      - items
      - tablesChecked
      - tablesWithFindings
    HealthState:
      type: string
      enum:
      - OK
      - PENDING
      - STALE
      - FAILING
    Interval:
      type: string
      enum:
      - minute
      - hour
      - day
      - week
      - month
    Job:
      type: object
      properties:
        attempts:
          type: array
          items:
            $ref: "#/components/schemas/Attempt"
        cancelledBy:
          type: string
          nullable: true
        conf:
          type: object
          additionalProperties:
            type: string
            description: "The request's conf, with secrets masked."
          description: "The request's conf, with secrets masked."
        createdAt:
          type: string
          format: date-time
        engine:
          type: string
        error:
          allOf:
          - $ref: "#/components/schemas/JobError"
          nullable: true
        finishedAt:
          type: string
          format: date-time
          nullable: true
        id:
          type: string
          format: uuid
        labels:
          type: object
          additionalProperties:
            type: string
        maxAttempts:
          type: integer
          format: int32
        nextAttemptAt:
          type: string
          format: date-time
          description: When a job that waits for a retry may start again.
          nullable: true
        priority:
          type: integer
          format: int32
        progress:
          $ref: "#/components/schemas/Progress"
        rerunOf:
          type: string
          format: uuid
          nullable: true
        retriedBy:
          type: string
          format: uuid
          description: "The newest rerun of this job that the caller may see. Only\
            \ GET /jobs/{id} gives it."
          nullable: true
        scheduleId:
          type: string
          format: uuid
          nullable: true
        startedAt:
          type: string
          format: date-time
          nullable: true
        state:
          $ref: "#/components/schemas/JobState"
        submittedBy:
          type: string
        timeout:
          type: string
          nullable: true
        type:
          type: string
          description: "CONVERSION, DROP, UPKEEP, ERASURE, SURVEY, CHECK, or OMS_\
            \ and one of INITIALIZE, CONFIGURE_PATHS, INGEST, PROCESS, REFRESH, FORGET\
            \ and UPKEEP. Later releases add types."
          example: CONVERSION
        waitingFor:
          allOf:
          - $ref: "#/components/schemas/WaitingFor"
          nullable: true
        warnings:
          type: array
          items:
            type: string
        worksOn:
          type: array
          description: "The first 100 of the tables, schemas (as catalog.schema.*),\
            \ batch file, store (as store:name) or engine that it works on."
          items:
            type: string
            description: "The first 100 of the tables, schemas (as catalog.schema.*),\
              \ batch file, store (as store:name) or engine that it works on."
      required:
      - attempts
      - conf
      - createdAt
      - engine
      - id
      - labels
      - maxAttempts
      - priority
      - progress
      - state
      - submittedBy
      - type
      - warnings
      - worksOn
    JobError:
      type: object
      properties:
        code:
          type: string
          description: A stable name for the cause.
        message:
          type: string
        retryable:
          type: boolean
          description: Whether the same job may pass when it is run again.
      required:
      - code
      - message
      - retryable
    JobResult:
      type: object
      discriminator:
        mapping:
          check: "#/components/schemas/CheckResult"
          conversion: "#/components/schemas/ConversionResult"
          erasure: "#/components/schemas/ErasureResult"
          oms-source: "#/components/schemas/OmsSourceResult"
          oms-store: "#/components/schemas/OmsStoreResult"
          oms-stream: "#/components/schemas/OmsStreamResult"
          oms-table: "#/components/schemas/OmsTableResult"
          oms-upkeep: "#/components/schemas/OmsUpkeepResult"
          survey: "#/components/schemas/SurveyResult"
          upkeep: "#/components/schemas/UpkeepResult"
        propertyName: kind
      properties:
        kind:
          type: string
      required:
      - kind
    JobState:
      type: string
      enum:
      - QUEUED
      - STARTING
      - RUNNING
      - SUCCEEDED
      - FAILED
      - CANCELLED
    LogPage:
      type: object
      properties:
        complete:
          type: boolean
          description: Whether the job has ended and no lines are left.
        items:
          type: array
          description: "The lines from the offset on, with control characters escaped."
          items:
            type: string
            description: "The lines from the offset on, with control characters escaped."
        next:
          type: integer
          format: int64
          description: The offset to ask for next.
      required:
      - complete
      - items
      - next
    Me:
      type: object
      properties:
        name:
          type: string
        role:
          allOf:
          - $ref: "#/components/schemas/Role"
          nullable: true
        scopes:
          type: array
          description: "Empty for everything, if the caller has a role."
          items:
            type: string
            description: "Empty for everything, if the caller has a role."
      required:
      - name
      - scopes
    Method:
      type: string
      enum:
      - REGISTER
      - CDC
      - MIRROR
    OmsCommit:
      type: object
      properties:
        bytesAdded:
          type: integer
          format: int64
        bytesRemoved:
          type: integer
          format: int64
          nullable: true
        bytesWritten:
          type: integer
          format: int64
          description: "Of the added files, those that are new: not restored, cloned\
            \ or given a deletion vector."
        cluster:
          type: string
          nullable: true
        clusteringColumns:
          type: array
          items:
            type: string
        dataChange:
          type: boolean
          description: Whether rows changed; a compaction only moves them.
        durationMs:
          type: integer
          format: int64
          nullable: true
        engine:
          type: string
          nullable: true
        filesAdded:
          type: integer
          format: int64
        filesRemoved:
          type: integer
          format: int64
        hiddenRows:
          type: integer
          format: int64
          description: The table's rows that deletion vectors hide.
          nullable: true
        incarnation:
          type: integer
          format: int32
          description: "Counts from 0, and goes up when the table is dropped and made\
            \ again."
        numFiles:
          type: integer
          format: int64
          description: The table's files after the commit.
          nullable: true
        numRows:
          type: integer
          format: int64
          nullable: true
        operation:
          type: string
          nullable: true
        operationMetrics:
          type: object
          additionalProperties:
            type: string
        operationParameters:
          type: object
          additionalProperties:
            type: string
          description: Only admins see those that can hold a predicate or other data.
        partitionColumns:
          type: array
          items:
            type: string
        path:
          type: string
        puid:
          type: string
        rowsAdded:
          type: integer
          format: int64
          description: "Live rows in the added files, copied ones included."
          nullable: true
        rowsRemoved:
          type: integer
          format: int64
          description: "Live rows in the removed files, copied ones included."
          nullable: true
        rowsWritten:
          type: integer
          format: int64
          nullable: true
        smallFiles:
          type: integer
          format: int64
          description: The table's files of less than 32 MiB.
          nullable: true
        surplusFiles:
          type: integer
          format: int64
          description: The small files beyond one per partition.
          nullable: true
        timestamp:
          type: string
          format: date-time
        totalBytes:
          type: integer
          format: int64
          nullable: true
        user:
          type: string
          nullable: true
        version:
          type: integer
          format: int64
      required:
      - bytesAdded
      - bytesWritten
      - clusteringColumns
      - dataChange
      - filesAdded
      - filesRemoved
      - incarnation
      - operationMetrics
      - operationParameters
      - partitionColumns
      - path
      - puid
      - timestamp
      - version
    OmsOperation:
      type: string
      enum:
      - OPTIMIZE
      - REORG
      - VACUUM
    OmsRequest:
      type: object
      properties:
        checkpointBase:
          type: string
          description: "Where the streams keep their checkpoints. Default: in the\
            \ store."
          nullable: true
        checkpointSuffix:
          type: string
          description: Added to the name of each checkpoint.
          nullable: true
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        endingStream:
          type: integer
          format: int32
          description: "The last stream that ingest runs. Default: 50."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        maxSnapshotRows:
          type: integer
          format: int32
          description: "The most rows that one run adds to actionsnapshots for one\
            \ table. It takes the newest versions that fit, and always the current\
            \ one. Default: 10000000."
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        reset:
          type: boolean
          description: "Initialize only, admin only: wipe the store first."
          nullable: true
        skipInitializeOMS:
          type: boolean
          description: Do not create missing tables.
          nullable: true
        skipPathConfig:
          type: boolean
          description: Ingest the paths as they were last configured.
          nullable: true
        skipWildcardPathsConsolidation:
          type: boolean
          description: Keep a stream for a wildcard that a wider one covers.
          nullable: true
        startingStream:
          type: integer
          format: int32
          description: "The first stream that ingest runs. Default: 1."
          nullable: true
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        triggerInterval:
          type: string
          description: AvailableNow (the default) ends once caught up; 30s runs until
            cancelled.
          nullable: true
        triggerMaxFiles:
          type: integer
          format: int32
          description: "The most commits in one batch of a stream. Default: 50000."
          nullable: true
        truncatePathConfig:
          type: boolean
          description: Empty pathconfig before it is filled.
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
    OmsSource:
      type: object
      properties:
        path:
          type: string
          description: "A database (* matches several), a database.table, a table's\
            \ path, or folder/** for every table below."
        skipProcessing:
          type: boolean
          description: "Keeps these tables out of the store, whatever other sources\
            \ say."
        wildCardLevel:
          type: integer
          format: int32
          description: "What one stream watches: the table (-1), its folder's tables\
            \ (0), or those of the folder's siblings too (1)."
      required:
      - path
      - skipProcessing
      - wildCardLevel
    OmsSourceInput:
      type: object
      description: They replace those given earlier. Rows that were inserted by SQL
        stay.
      properties:
        path:
          type: string
          description: "A database (* matches several), a database.table, a table's\
            \ path, or folder/** for every table below."
          example: s3a://lake/sales.db/**
        skipProcessing:
          type: boolean
          description: "Keeps these tables out of the store, whatever other sources\
            \ say."
          nullable: true
        wildCardLevel:
          type: integer
          format: int32
          description: "What one stream watches: the table (-1), its folder's tables\
            \ (0, the default), or those of the folder's siblings too (1)."
          nullable: true
      required:
      - path
    OmsSourceResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          errorCode:
            type: string
            nullable: true
          message:
            type: string
            nullable: true
          source:
            type: string
          status:
            $ref: "#/components/schemas/OmsStatus"
          tables:
            type: integer
            format: int32
        required:
        - source
        - status
        - tables
    OmsStatus:
      type: string
      enum:
      - SUCCEEDED
      - UNCHANGED
      - SKIPPED
      - RUNNING
      - FAILED
    OmsStep:
      type: string
      description: "Default: REFRESH."
      enum:
      - INITIALIZE
      - CONFIGURE_PATHS
      - INGEST
      - PROCESS
      - REFRESH
    OmsStore:
      type: object
      properties:
        baseLocation:
          type: string
        dbName:
          type: string
        engine:
          type: string
        failuresInARow:
          type: integer
          format: int32
        freshness:
          type: string
          description: How long it may go without a good refresh. Null for twice the
            interval of its schedule.
          nullable: true
        health:
          $ref: "#/components/schemas/HealthState"
        healthReason:
          type: string
          description: "Why it is PENDING, STALE or FAILING; null while it is OK."
          nullable: true
        lastFailure:
          allOf:
          - $ref: "#/components/schemas/StoreFailure"
          nullable: true
        lastRefreshedAt:
          type: string
          format: date-time
          description: "The end of its last good refresh or process job, or round\
            \ of a continuous refresh."
          nullable: true
        name:
          type: string
        retention:
          type: string
          description: How long it keeps history. Null for ever.
          nullable: true
        scopes:
          type: array
          description: Outside of these it follows no table. At first its author's;
            empty for everything.
          items:
            type: string
            description: Outside of these it follows no table. At first its author's;
              empty for everything.
        silence:
          type: object
          additionalProperties:
            type: string
            description: "How long single tables may go without a write, or never."
          description: "How long single tables may go without a write, or never."
        snapshots:
          $ref: "#/components/schemas/SnapshotMode"
        sources:
          type: array
          items:
            $ref: "#/components/schemas/OmsSource"
        updatedAt:
          type: string
          format: date-time
        updatedBy:
          type: string
      required:
      - baseLocation
      - dbName
      - engine
      - failuresInARow
      - health
      - name
      - scopes
      - silence
      - snapshots
      - sources
      - updatedAt
      - updatedBy
    OmsStoreRequest:
      type: object
      properties:
        baseLocation:
          type: string
          description: "The store lies in <baseLocation>/<dbName>, under the engine's\
            \ allowed-roots."
          example: s3a://ops/oms
        dbName:
          type: string
          description: "Default: the store's name, with underscores for dashes."
          nullable: true
        engine:
          type: string
          description: "Where its jobs run. Default: local."
          nullable: true
        freshness:
          type: string
          description: "How long it may go without a good refresh before it is STALE.\
            \ Default: twice the interval of its schedule."
          nullable: true
        name:
          type: string
          description: Needed only in a set-up. A route's own name wins.
          nullable: true
        retention:
          type: string
          description: "How long it keeps history, such as 90d; at least 1m. Only\
            \ an admin may set or shorten it. Default: none."
          nullable: true
        scopes:
          type: array
          description: "Outside of these it follows no table. Default: the caller's\
            \ for a new store; otherwise as they were, with what the store now needs."
          items:
            type: string
            description: "Outside of these it follows no table. Default: the caller's\
              \ for a new store; otherwise as they were, with what the store now needs."
          nullable: true
        silence:
          type: object
          additionalProperties:
            type: string
            description: "From a table's name, database.table or puid to how long\
              \ it may go without a write, such as 36h, or never. Default: by the\
              \ table's rhythm."
          description: "From a table's name, database.table or puid to how long it\
            \ may go without a write, such as 36h, or never. Default: by the table's\
            \ rhythm."
          nullable: true
        snapshots:
          allOf:
          - $ref: "#/components/schemas/SnapshotMode"
          nullable: true
        sources:
          type: array
          description: They replace those given earlier. Rows that were inserted by
            SQL stay.
          items:
            $ref: "#/components/schemas/OmsSourceInput"
          nullable: true
      required:
      - baseLocation
    OmsStoreResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          location:
            type: string
          reset:
            type: boolean
          status:
            $ref: "#/components/schemas/OmsStatus"
          tablesCreated:
            type: array
            items:
              type: string
        required:
        - location
        - reset
        - status
        - tablesCreated
    OmsStreamResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          checkpoint:
            type: string
          message:
            type: string
            nullable: true
          number:
            type: integer
            format: int32
            description: What startingStream and endingStream count.
          queryName:
            type: string
            description: The name of the query and of its scheduler pool.
          status:
            $ref: "#/components/schemas/OmsStatus"
          wildCardPath:
            type: string
          wuid:
            type: string
        required:
        - checkpoint
        - number
        - queryName
        - status
        - wildCardPath
        - wuid
    OmsTableResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          commitsIngested:
            type: integer
            format: int64
          commitsProcessed:
            type: integer
            format: int64
          errorCode:
            type: string
            nullable: true
          incarnation:
            type: integer
            format: int32
            description: "Counts from 0, and goes up when the table is dropped and\
              \ made again."
            nullable: true
          message:
            type: string
            nullable: true
          path:
            type: string
          puid:
            type: string
          qualifiedName:
            type: string
            nullable: true
          status:
            $ref: "#/components/schemas/OmsStatus"
          version:
            type: integer
            format: int64
            description: The last version that the store holds.
            nullable: true
        required:
        - commitsIngested
        - commitsProcessed
        - path
        - puid
        - status
    OmsTableState:
      type: object
      properties:
        database:
          type: string
          description: "For a table with no name, the folder above it, without .db."
        error:
          type: string
          description: "What stopped the last ingest of this table, or that it is\
            \ gone."
          nullable: true
        errorCode:
          type: string
          nullable: true
        incarnation:
          type: integer
          format: int32
          description: "Counts from 0, and goes up when the table is dropped and made\
            \ again."
          nullable: true
        lag:
          type: string
          description: "Why the table may be ahead of its log, and so of these figures."
          nullable: true
        lastCommitAt:
          type: string
          format: date-time
          nullable: true
        numFiles:
          type: integer
          format: int64
          nullable: true
        numRows:
          type: integer
          format: int64
          nullable: true
        path:
          type: string
        puid:
          type: string
        qualifiedName:
          type: string
          nullable: true
        snapshotsFrom:
          type: integer
          format: int64
          description: actionsnapshots has each version that the store holds from
            this one on. An earlier one is there whole or not at all. Null if the
            store's snapshots are none.
          nullable: true
        table:
          type: string
          description: "For a table with no name, its folder."
        totalBytes:
          type: integer
          format: int64
          nullable: true
        version:
          type: integer
          format: int64
          nullable: true
      required:
      - database
      - path
      - puid
      - table
    OmsUpkeepRequest:
      type: object
      properties:
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        dryRun:
          type: boolean
          description: "Give the ranked plan, and change nothing."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        maxBytes:
          type: integer
          format: int64
          description: "The most that the run rewrites. An operation that does not\
            \ fit is deferred. Default: no bound."
          nullable: true
        operations:
          type: array
          description: "Default: OPTIMIZE and REORG. VACUUM needs an admin."
          items:
            $ref: "#/components/schemas/OmsOperation"
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        tables:
          type: array
          description: "Each a table's name, database.table, or puid. Default: every\
            \ table with a finding."
          items:
            type: string
            description: "Each a table's name, database.table, or puid. Default: every\
              \ table with a finding."
          maxItems: 100
          minItems: 0
          nullable: true
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
    OmsUpkeepResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          bytesAfter:
            type: integer
            format: int64
            nullable: true
          bytesBefore:
            type: integer
            format: int64
            description: The size of those files.
            nullable: true
          bytesDeleted:
            type: integer
            format: int64
          bytesRewritten:
            type: integer
            format: int64
            description: The size of the files that were replaced. It counts towards
              maxBytes.
          durationMs:
            type: integer
            format: int64
          errorCode:
            type: string
            nullable: true
          filesAfter:
            type: integer
            format: int64
            nullable: true
          filesBefore:
            type: integer
            format: int64
            description: The data files of the current version.
            nullable: true
          filesDeleted:
            type: integer
            format: int64
            description: The files that VACUUM deleted from storage.
          message:
            type: string
            nullable: true
          operations:
            type: array
            description: "Those that ran, or would run."
            items:
              $ref: "#/components/schemas/OmsOperation"
          path:
            type: string
            nullable: true
          puid:
            type: string
            nullable: true
          rank:
            type: integer
            format: int32
            description: "Its place in the job, from 1, by its findings' scores. Absent\
              \ if it has none."
            nullable: true
          status:
            $ref: "#/components/schemas/UpkeepStatus"
          table:
            type: string
            description: "database.table, or a name that was given and is not known."
        required:
        - bytesDeleted
        - bytesRewritten
        - durationMs
        - filesDeleted
        - operations
        - status
        - table
    OperationActivity:
      type: object
      description: "Every operation, the most frequent first."
      properties:
        bytesWritten:
          type: integer
          format: int64
        commits:
          type: integer
          format: int64
        operation:
          type: string
          nullable: true
        rowsWritten:
          type: integer
          format: int64
          nullable: true
      required:
      - bytesWritten
      - commits
    PageAuditEntry:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/AuditEntry"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageBlockedErasure:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/BlockedErasure"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageConvertedTable:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ConvertedTable"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageEngine:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Engine"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageJob:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Job"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageJobResult:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/JobResult"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageOmsCommit:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/OmsCommit"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageOmsStore:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/OmsStore"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageOmsTableState:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/OmsTableState"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PagePastSync:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/PastSync"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageSchedule:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Schedule"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageSchemaChange:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SchemaChange"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageTableLayout:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/TableLayout"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PageToken:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Token"
        next:
          type: string
          description: The cursor of the next part; null at the end.
          nullable: true
        total:
          type: integer
          format: int64
          description: How many items all parts have. Only lists that have a sort
            give it.
          nullable: true
      required:
      - items
    PairOption:
      type: string
      enum:
      - METHOD
      - DELETES
      - REWRITE_ABOVE
      - RETAIN
      - RETAIN_COUNT
      - MERGE_SMALL_FILES
      - PRIMARY_KEY
      - COLUMNS
      - EXCLUDE_COLUMNS
      - BRANCH
      - TAGS
    PastSync:
      type: object
      properties:
        bytesWritten:
          type: integer
          format: int64
          nullable: true
        deletes:
          allOf:
          - $ref: "#/components/schemas/Deletes"
          nullable: true
        durationMs:
          type: integer
          format: int64
        filesReused:
          type: integer
          format: int64
          nullable: true
        filesRewritten:
          type: integer
          format: int64
          nullable: true
        jobId:
          type: string
          format: uuid
        lagSeconds:
          type: number
          format: double
          description: As in a result.
          nullable: true
        message:
          type: string
          nullable: true
        retainedBytes:
          type: integer
          format: int64
          nullable: true
        rowCount:
          type: integer
          format: int64
          nullable: true
        sourceSnapshotId:
          type: string
          nullable: true
        startedAt:
          type: string
          format: date-time
        status:
          $ref: "#/components/schemas/SyncStatus"
      required:
      - durationMs
      - jobId
      - startedAt
      - status
    Permission:
      type: object
      properties:
        allowed:
          type: boolean
        reason:
          type: string
          description: What the refusal would say; null if it is allowed.
          nullable: true
      required:
      - allowed
    Problem:
      type: object
      properties:
        code:
          type: string
          description: A stable name for the cause.
          example: INVALID_REQUEST
        detail:
          type: string
        errors:
          type: array
          description: Each wrong field of an invalid request.
          items:
            $ref: "#/components/schemas/Fault"
        instance:
          type: string
        status:
          type: integer
          format: int32
        title:
          type: string
        type:
          type: string
      required:
      - code
      - detail
      - errors
      - instance
      - status
      - title
      - type
    Progress:
      type: object
      properties:
        counts:
          type: object
          additionalProperties:
            type: integer
            format: int32
            description: The number of results by status.
          description: The number of results by status.
        done:
          type: integer
          format: int32
        total:
          type: integer
          format: int32
          description: Null until the driver has listed its work.
          nullable: true
      required:
      - counts
      - done
    Role:
      type: string
      enum:
      - viewer
      - operator
      - admin
    Schedule:
      type: object
      properties:
        check:
          allOf:
          - $ref: "#/components/schemas/CheckRequest"
          nullable: true
        conversion:
          allOf:
          - $ref: "#/components/schemas/ConversionRequest"
          nullable: true
        cron:
          type: string
          nullable: true
        drop:
          allOf:
          - $ref: "#/components/schemas/DropRequest"
          nullable: true
        erasure:
          allOf:
          - $ref: "#/components/schemas/ErasureRequest"
          nullable: true
        failuresInARow:
          type: integer
          format: int32
        health:
          $ref: "#/components/schemas/HealthState"
        healthReason:
          type: string
          description: "Why it is PENDING, STALE or FAILING; null while it is OK."
          nullable: true
        id:
          type: string
          format: uuid
        lastError:
          type: string
          description: "Why its last job could not be submitted, or why some of its\
            \ tables cannot be watched."
          nullable: true
        lastJobId:
          type: string
          format: uuid
          nullable: true
        lastSucceededAt:
          type: string
          format: date-time
          nullable: true
        lastTickAt:
          type: string
          format: date-time
          nullable: true
        minInterval:
          type: string
          description: "Null for the default, and with the trigger CRON."
          nullable: true
        name:
          type: string
        nextTickAt:
          type: string
          format: date-time
          nullable: true
        oms:
          allOf:
          - $ref: "#/components/schemas/ScheduledOms"
          nullable: true
        omsUpkeep:
          allOf:
          - $ref: "#/components/schemas/ScheduledOmsUpkeep"
          nullable: true
        paused:
          type: boolean
        scopes:
          type: array
          description: "What its jobs may reach: at first, what its author may. Empty\
            \ for everything."
          items:
            type: string
            description: "What its jobs may reach: at first, what its author may.\
              \ Empty for everything."
        skippedTicks:
          type: integer
          format: int64
          description: Ticks that were left out because the job of an earlier one
            had not ended.
        survey:
          allOf:
          - $ref: "#/components/schemas/SurveyRequest"
          nullable: true
        timeZone:
          type: string
          nullable: true
        trigger:
          $ref: "#/components/schemas/Trigger"
        updatedAt:
          type: string
          format: date-time
        updatedBy:
          type: string
        upkeep:
          allOf:
          - $ref: "#/components/schemas/UpkeepRequest"
          nullable: true
        watching:
          type: boolean
          description: "Whether a watcher polls its tables, and has looked at each\
            \ since the schedule was last saved."
        webhookOn:
          $ref: "#/components/schemas/WebhookOn"
        worksOn:
          type: array
          description: As in its jobs.
          items:
            type: string
            description: As in its jobs.
      required:
      - failuresInARow
      - health
      - id
      - name
      - paused
      - scopes
      - skippedTicks
      - trigger
      - updatedAt
      - updatedBy
      - watching
      - webhookOn
      - worksOn
    ScheduleRequest:
      type: object
      properties:
        check:
          allOf:
          - $ref: "#/components/schemas/CheckRequest"
          nullable: true
        conversion:
          allOf:
          - $ref: "#/components/schemas/ConversionRequest"
          nullable: true
        cron:
          type: string
          description: "Required with CRON. Five fields, or six with the seconds first."
          example: 0 3 * * *
          nullable: true
        drop:
          allOf:
          - $ref: "#/components/schemas/DropRequest"
          nullable: true
        erasure:
          allOf:
          - $ref: "#/components/schemas/ErasureRequest"
          nullable: true
        minInterval:
          type: string
          description: "COMMIT only. The least time between two syncs of a pair, or\
            \ two runs of upkeep on a table. Default: none for POSITIONS and VECTORS,\
            \ else 5m."
          nullable: true
        name:
          type: string
          description: "Unique. Required, unless the route names the schedule."
          example: nightly-sales
          nullable: true
        oms:
          allOf:
          - $ref: "#/components/schemas/ScheduledOms"
          nullable: true
        omsUpkeep:
          allOf:
          - $ref: "#/components/schemas/ScheduledOmsUpkeep"
          nullable: true
        paused:
          type: boolean
          description: "Default: false for a new schedule; otherwise as it was."
          nullable: true
        scopes:
          type: array
          description: "What its jobs may reach, within the caller's own scopes. Default:\
            \ the caller's for a new schedule; otherwise as they were, with what the\
            \ job now needs."
          items:
            type: string
            description: "What its jobs may reach, within the caller's own scopes.\
              \ Default: the caller's for a new schedule; otherwise as they were,\
              \ with what the job now needs."
          nullable: true
        survey:
          allOf:
          - $ref: "#/components/schemas/SurveyRequest"
          nullable: true
        timeZone:
          type: string
          description: "CRON only. Default: UTC."
          example: Europe/Paris
          nullable: true
        trigger:
          allOf:
          - $ref: "#/components/schemas/Trigger"
          nullable: true
        upkeep:
          allOf:
          - $ref: "#/components/schemas/UpkeepRequest"
          nullable: true
        webhookOn:
          allOf:
          - $ref: "#/components/schemas/WebhookOn"
          nullable: true
    ScheduledOms:
      type: object
      properties:
        checkpointBase:
          type: string
          description: "Where the streams keep their checkpoints. Default: in the\
            \ store."
          nullable: true
        checkpointSuffix:
          type: string
          description: Added to the name of each checkpoint.
          nullable: true
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        endingStream:
          type: integer
          format: int32
          description: "The last stream that ingest runs. Default: 50."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        maxSnapshotRows:
          type: integer
          format: int32
          description: "The most rows that one run adds to actionsnapshots for one\
            \ table. It takes the newest versions that fit, and always the current\
            \ one. Default: 10000000."
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        reset:
          type: boolean
          description: "Initialize only, admin only: wipe the store first."
          nullable: true
        skipInitializeOMS:
          type: boolean
          description: Do not create missing tables.
          nullable: true
        skipPathConfig:
          type: boolean
          description: Ingest the paths as they were last configured.
          nullable: true
        skipWildcardPathsConsolidation:
          type: boolean
          description: Keep a stream for a wildcard that a wider one covers.
          nullable: true
        startingStream:
          type: integer
          format: int32
          description: "The first stream that ingest runs. Default: 1."
          nullable: true
        step:
          allOf:
          - $ref: "#/components/schemas/OmsStep"
          nullable: true
        store:
          type: string
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        triggerInterval:
          type: string
          description: AvailableNow (the default) ends once caught up; 30s runs until
            cancelled.
          nullable: true
        triggerMaxFiles:
          type: integer
          format: int32
          description: "The most commits in one batch of a stream. Default: 50000."
          nullable: true
        truncatePathConfig:
          type: boolean
          description: Empty pathconfig before it is filled.
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
      required:
      - store
    ScheduledOmsUpkeep:
      type: object
      properties:
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        dryRun:
          type: boolean
          description: "Give the ranked plan, and change nothing."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        maxBytes:
          type: integer
          format: int64
          description: "The most that the run rewrites. An operation that does not\
            \ fit is deferred. Default: no bound."
          nullable: true
        operations:
          type: array
          description: "Default: OPTIMIZE and REORG. VACUUM needs an admin."
          items:
            $ref: "#/components/schemas/OmsOperation"
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        store:
          type: string
        tables:
          type: array
          description: "Each a table's name, database.table, or puid. Default: every\
            \ table with a finding."
          items:
            type: string
            description: "Each a table's name, database.table, or puid. Default: every\
              \ table with a finding."
          maxItems: 100
          minItems: 0
          nullable: true
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
      required:
      - store
    SchemaChange:
      type: object
      properties:
        after:
          type: string
          nullable: true
        before:
          type: string
          description: "The type, name, columns, protocol or value that it was; null\
            \ for none."
          nullable: true
        cluster:
          type: string
          nullable: true
        database:
          type: string
        engine:
          type: string
          nullable: true
        incarnation:
          type: integer
          format: int32
        kind:
          $ref: "#/components/schemas/SchemaChangeKind"
        name:
          type: string
          description: "The column, with dots for nested ones and by its new name,\
            \ or the property."
          nullable: true
        operation:
          type: string
          nullable: true
        puid:
          type: string
        table:
          type: string
        timestamp:
          type: string
          format: date-time
        user:
          type: string
          nullable: true
        version:
          type: integer
          format: int64
        withheld:
          type: boolean
          description: Whether before and after are null because only admins may see
            them.
      required:
      - database
      - incarnation
      - kind
      - puid
      - table
      - timestamp
      - version
      - withheld
    SchemaChangeKind:
      type: string
      enum:
      - COLUMN_ADDED
      - COLUMN_DROPPED
      - COLUMN_RENAMED
      - COLUMN_RETYPED
      - PARTITIONING_CHANGED
      - PROTOCOL_CHANGED
      - PROPERTY_CHANGED
    Setup:
      type: object
      properties:
        schedules:
          type: array
          items:
            type: object
            additionalProperties: true
        stores:
          type: array
          items:
            type: object
            additionalProperties: true
      required:
      - schedules
      - stores
    SetupChanges:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/Change"
      required:
      - changes
    SetupRequest:
      type: object
      properties:
        dryRun:
          type: boolean
          description: "Say what would change, and change nothing. Default: false."
          nullable: true
        prune:
          type: boolean
          description: "Also delete what is in the caller's scopes and not in its\
            \ list. A list that is left out deletes nothing. Default: false."
          nullable: true
        schedules:
          type: array
          description: The same. A secret that is given as *** stays as it is stored.
          items:
            type: object
            additionalProperties: true
          nullable: true
        stores:
          type: array
          description: "Each the body of its PUT, with its name."
          items:
            type: object
            additionalProperties: true
          nullable: true
    SnapshotMode:
      type: string
      description: "What actionsnapshots is. A view needs a metastore. Default: table."
      enum:
      - table
      - view
      - none
    StoreFailure:
      type: object
      description: It stays after a good job.
      properties:
        at:
          type: string
          format: date-time
        code:
          type: string
        jobId:
          type: string
          format: uuid
        message:
          type: string
      required:
      - at
      - code
      - jobId
      - message
    SurveyRequest:
      type: object
      properties:
        catalog:
          type: string
          description: "The Iceberg catalog, as the engine's Spark settings name it."
        columns:
          type: array
          description: Estimates for a mirror with only these columns.
          items:
            type: string
            description: Estimates for a mirror with only these columns.
          nullable: true
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        excludeColumns:
          type: array
          description: Estimates for a mirror without these columns.
          items:
            type: string
            description: Estimates for a mirror without these columns.
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        schema:
          type: string
          description: Nested schemas are dotted; backticks protect a dot.
        table:
          type: string
          description: "Default: every table of the schema."
          nullable: true
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
      required:
      - catalog
      - schema
    SurveyResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          catalog:
            type: string
          dataBytes:
            type: integer
            format: int64
            nullable: true
          dataFiles:
            type: integer
            format: int64
            nullable: true
          deleteFiles:
            allOf:
            - $ref: "#/components/schemas/DeleteFiles"
            nullable: true
          deletes:
            allOf:
            - $ref: "#/components/schemas/Deletes"
            description: The recommended deletes.
            nullable: true
          errorCode:
            type: string
            nullable: true
          filesTouched:
            type: integer
            format: int64
            description: The data files that a delete file may apply to.
            nullable: true
          firstSyncBytes:
            type: integer
            format: int64
            description: About how many bytes a first sync would write with the recommended
              method and deletes.
            nullable: true
          formatVersion:
            type: integer
            format: int32
            nullable: true
          method:
            allOf:
            - $ref: "#/components/schemas/Method"
            description: The recommended method; absent if the table needs no conversion.
            nullable: true
          reason:
            type: string
            description: "Why these are recommended, or why the table was skipped\
              \ or failed."
          schema:
            type: string
          shareTouched:
            type: number
            format: double
            description: "Their share of all data files, from 0 to 1."
            nullable: true
          status:
            $ref: "#/components/schemas/SurveyStatus"
          table:
            type: string
            description: Absent when the schema's tables could not be listed.
            nullable: true
          upkeep:
            allOf:
            - $ref: "#/components/schemas/Deletes"
            description: The deletes to run upkeep with; absent if upkeep has nothing
              to do.
            nullable: true
        required:
        - catalog
        - reason
        - schema
        - status
    SurveyStatus:
      type: string
      enum:
      - SURVEYED
      - SKIPPED
      - FAILED
    SyncError:
      type: object
      properties:
        at:
          type: string
          format: date-time
        code:
          type: string
          nullable: true
        message:
          type: string
          nullable: true
      required:
      - at
    SyncInput:
      type: object
      properties:
        branch:
          type: string
          description: As on the job. The entry's wins.
          nullable: true
        catalog:
          type: string
          description: "The Iceberg catalog, as the engine's Spark settings name it."
        columns:
          type: array
          description: As on the job. The entry's wins.
          items:
            type: string
          nullable: true
        cowCatalog:
          type: string
          description: "The CoW table's catalog, for MIRROR. Default: the source's."
          nullable: true
        cowLocation:
          type: string
          description: "The folder of a new CoW table; for a whole schema, the folder\
            \ that holds one per table."
          nullable: true
        cowSchema:
          type: string
          description: "The CoW table's schema. Default: the source's."
          nullable: true
        cowTable:
          type: string
          description: "The CoW table's name. Default: {morTable}_cow."
          nullable: true
        deletes:
          allOf:
          - $ref: "#/components/schemas/Deletes"
          description: As on the job. The entry's wins.
          nullable: true
        exclude:
          type: array
          description: Glob patterns of table names that a whole-schema entry leaves
            out.
          items:
            type: string
          nullable: true
        excludeColumns:
          type: array
          description: As on the job. The entry's wins.
          items:
            type: string
          nullable: true
        freshness:
          type: string
          description: "The freshness of this entry's pairs. Default: the job's."
          nullable: true
        include:
          type: array
          description: Glob patterns of table names that a whole-schema entry converts
            even if they have no deletes. exclude wins.
          items:
            type: string
          nullable: true
        mergeSmallFiles:
          type: boolean
          description: As on the job. The entry's wins.
          nullable: true
        method:
          allOf:
          - $ref: "#/components/schemas/Method"
          description: As on the job. The entry's wins.
          nullable: true
        morTable:
          type: string
          description: "The source table. Left out, every MoR table of the schema\
            \ is converted."
          nullable: true
        ofSchema:
          type: boolean
          description: "Treat morTable as its schema's entry would: it may lack a\
            \ listed column, and fails if it is a renamed source that has a CoW table.\
            \ Default: false."
          nullable: true
        primaryKey:
          type: array
          description: "The key columns for CDC. Default: the pair's, at first the\
            \ source's identifier fields."
          items:
            type: string
          nullable: true
        reset:
          type: array
          description: As on the job. The entry's wins.
          items:
            $ref: "#/components/schemas/PairOption"
          nullable: true
        retain:
          type: string
          description: As on the job. The entry's wins.
          nullable: true
        retainCount:
          type: integer
          format: int32
          description: As on the job. The entry's wins.
          nullable: true
        rewriteAbove:
          type: number
          format: double
          description: As on the job. The entry's wins.
          nullable: true
        schema:
          type: string
          description: The source's schema. Nested schemas are dotted; backticks protect
            a dot.
        tags:
          type: array
          description: As on the job. The entry's wins.
          items:
            type: string
          nullable: true
      required:
      - catalog
      - schema
    SyncStatus:
      type: string
      enum:
      - SYNCED
      - UP_TO_DATE
      - SKIPPED
      - FAILED
      - PLANNED
      - DROPPED
    TableActivity:
      type: object
      description: "The busiest, by commits."
      properties:
        bytesWritten:
          type: integer
          format: int64
        commits:
          type: integer
          format: int64
        database:
          type: string
        puid:
          type: string
        rowsWritten:
          type: integer
          format: int64
          nullable: true
        table:
          type: string
      required:
      - bytesWritten
      - commits
      - database
      - puid
      - table
    TableCondition:
      type: string
      enum:
      - OK
      - FAILING
      - GONE
      nullable: true
    TableGrowth:
      type: object
      properties:
        database:
          type: string
        points:
          type: array
          items:
            $ref: "#/components/schemas/GrowthPoint"
        puid:
          type: string
        table:
          type: string
      required:
      - database
      - points
      - puid
      - table
    TableHealth:
      type: object
      properties:
        database:
          type: string
        findings:
          type: array
          items:
            $ref: "#/components/schemas/Finding"
        path:
          type: string
        puid:
          type: string
        score:
          type: number
          format: double
          description: The sum of its findings' scores.
        table:
          type: string
      required:
      - database
      - findings
      - path
      - puid
      - score
      - table
    TableLayout:
      type: object
      properties:
        clusteringColumns:
          type: array
          items:
            type: string
        database:
          type: string
        hiddenRows:
          type: integer
          format: int64
          description: Rows that deletion vectors hide.
          nullable: true
        lastOptimizeAt:
          type: string
          format: date-time
          nullable: true
        lastVacuumAt:
          type: string
          format: date-time
          nullable: true
        lastWriteAt:
          type: string
          format: date-time
          description: The last commit that changed rows.
          nullable: true
        numFiles:
          type: integer
          format: int64
          nullable: true
        numRows:
          type: integer
          format: int64
          nullable: true
        partitionColumns:
          type: array
          items:
            type: string
        path:
          type: string
        puid:
          type: string
        removedBytes:
          type: integer
          format: int64
          description: "Files that were removed and, as far as the log shows, not\
            \ yet vacuumed."
        smallFiles:
          type: integer
          format: int64
          description: Files of less than 32 MiB.
          nullable: true
        surplusFiles:
          type: integer
          format: int64
          description: "The small files beyond one per partition, which OPTIMIZE can\
            \ merge away."
          nullable: true
        table:
          type: string
        totalBytes:
          type: integer
          format: int64
          nullable: true
        version:
          type: integer
          format: int64
        zorderColumns:
          type: array
          description: Those of the last OPTIMIZE that named any.
          items:
            type: string
            description: Those of the last OPTIMIZE that named any.
      required:
      - clusteringColumns
      - database
      - partitionColumns
      - path
      - puid
      - removedBytes
      - table
      - version
      - zorderColumns
    TableWrite:
      type: object
      properties:
        bytesWritten:
          type: integer
          format: int64
        database:
          type: string
        durationMs:
          type: integer
          format: int64
          nullable: true
        incarnation:
          type: integer
          format: int32
        operation:
          type: string
          nullable: true
        puid:
          type: string
        rowsWritten:
          type: integer
          format: int64
          nullable: true
        table:
          type: string
        timestamp:
          type: string
          format: date-time
        version:
          type: integer
          format: int64
      required:
      - bytesWritten
      - database
      - incarnation
      - puid
      - table
      - timestamp
      - version
    Token:
      type: object
      properties:
        createdAt:
          type: string
          format: date-time
        createdBy:
          type: string
        expiresAt:
          type: string
          format: date-time
          nullable: true
        id:
          type: string
          format: uuid
        name:
          type: string
        role:
          $ref: "#/components/schemas/Role"
        scopes:
          type: array
          description: Empty for everything.
          items:
            type: string
            description: Empty for everything.
        token:
          type: string
          description: "The bearer token, given only in the answer that creates it."
          nullable: true
      required:
      - createdAt
      - createdBy
      - id
      - name
      - role
      - scopes
    TokenRequest:
      type: object
      properties:
        expiresIn:
          type: string
          description: "Default: never."
          example: 90d
          nullable: true
        name:
          type: string
          description: Unique. Jobs show it as who submitted or cancelled them.
          example: airflow
        role:
          $ref: "#/components/schemas/Role"
        scopes:
          type: array
          description: "What it may reach: each a catalog, catalog.schema, store:name,\
            \ engine:name, URI prefix or *. With read-only: before it, a scope allows\
            \ no upkeep, erasure or REGISTER. Not empty. Default: everything."
          items:
            type: string
            description: "What it may reach: each a catalog, catalog.schema, store:name,\
              \ engine:name, URI prefix or *. With read-only: before it, a scope allows\
              \ no upkeep, erasure or REGISTER. Not empty. Default: everything."
          nullable: true
      required:
      - name
      - role
    Trigger:
      type: string
      description: "CRON submits the job at each tick of cron. COMMIT submits a conversion\
        \ or upkeep of those of its tables that have changed. Default: CRON."
      enum:
      - CRON
      - COMMIT
    UpkeepEntry:
      type: object
      description: The tables and schemas to keep.
      properties:
        catalog:
          type: string
          description: "The Iceberg catalog, as the engine's Spark settings name it."
        exclude:
          type: array
          description: Glob patterns of the names that a whole schema leaves out.
          items:
            type: string
            description: Glob patterns of the names that a whole schema leaves out.
          nullable: true
        schema:
          type: string
          description: Nested schemas are dotted; backticks protect a dot.
        table:
          type: string
          description: "Default: every table of the schema."
          nullable: true
      required:
      - catalog
      - schema
    UpkeepRequest:
      type: object
      properties:
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
          nullable: true
        deletes:
          allOf:
          - $ref: "#/components/schemas/Deletes"
          nullable: true
        dryRun:
          type: boolean
          description: "Give the ranked plan, and change no table. Default: false."
          nullable: true
        engine:
          type: string
          description: "Default: local."
          nullable: true
        expireAfter:
          type: string
          description: "Also expire the snapshots that were superseded this long ago\
            \ (admin). Default: none expires."
          example: 7d
          nullable: true
        labels:
          type: object
          additionalProperties:
            type: string
            description: "Your own tags, to filter the job list by."
          description: "Your own tags, to filter the job list by."
          nullable: true
        maxAttempts:
          type: integer
          format: int32
          description: "How often a lost driver or a retryable error is tried. Default:\
            \ 3."
          nullable: true
        maxBytes:
          type: integer
          format: int64
          description: "The most bytes that one run writes. Default: no bound."
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first, among the jobs of\
            \ callers with the same scopes. With no scopes, among all. Default: 0."
          nullable: true
        rewriteAbove:
          type: number
          format: double
          description: "With POSITIONS or VECTORS, a file is rewritten once more than\
            \ this share of its rows is gone, from 0 to 1. Default: 0.3."
          nullable: true
        tables:
          type: array
          description: The tables and schemas to keep.
          items:
            $ref: "#/components/schemas/UpkeepEntry"
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        webhook:
          type: string
          description: A URL on an allowed host that is told when the job ends.
          nullable: true
      required:
      - tables
    UpkeepResult:
      allOf:
      - $ref: "#/components/schemas/JobResult"
      - type: object
        properties:
          bytesAfter:
            type: integer
            format: int64
            nullable: true
          bytesBefore:
            type: integer
            format: int64
            description: The size of its data and delete files.
            nullable: true
          bytesWritten:
            type: integer
            format: int64
            description: The size of the new data and delete files.
            nullable: true
          catalog:
            type: string
          commits:
            type: integer
            format: int32
            nullable: true
          deleteFilesAfter:
            type: integer
            format: int64
            nullable: true
          deleteFilesBefore:
            type: integer
            format: int64
            description: "Its delete files. Each vector counts, though several share\
              \ a file."
            nullable: true
          durationMs:
            type: integer
            format: int64
          errorCode:
            type: string
            nullable: true
          filesAfter:
            type: integer
            format: int64
            nullable: true
          filesBefore:
            type: integer
            format: int64
            description: The data files of the current snapshot.
            nullable: true
          filesRewritten:
            type: integer
            format: int64
            description: The data files that were replaced or dropped.
            nullable: true
          message:
            type: string
            nullable: true
          rank:
            type: integer
            format: int32
            description: "Its place in the job, from 1, by gain for cost. Absent if\
              \ it had no work to do."
            nullable: true
          schema:
            type: string
          snapshotsExpired:
            type: integer
            format: int32
            description: Absent without expireAfter.
            nullable: true
          status:
            $ref: "#/components/schemas/UpkeepStatus"
          table:
            type: string
            description: Absent when the schema's tables could not be listed.
            nullable: true
        required:
        - catalog
        - durationMs
        - schema
        - status
    UpkeepStatus:
      type: string
      enum:
      - DONE
      - UP_TO_DATE
      - DEFERRED
      - PLANNED
      - SKIPPED
      - FAILED
    WaitReason:
      type: string
      enum:
      - RETRY
      - ENGINE
      - TARGET
      - TURN
      - SLOT
    WaitingFor:
      type: object
      description: "What keeps a QUEUED job from starting, unless it is about to.\
        \ Only GET /jobs/{id} gives it."
      properties:
        jobId:
          type: string
          format: uuid
          description: "The job that it waits for, if there is one that the caller\
            \ may see."
          nullable: true
        message:
          type: string
          description: "One sentence, ready to show."
        reason:
          $ref: "#/components/schemas/WaitReason"
      required:
      - message
      - reason
    WebhookDelivery:
      type: object
      properties:
        attempts:
          type: integer
          format: int32
        deliveredAt:
          type: string
          format: date-time
          nullable: true
        lastError:
          type: string
          nullable: true
        nextAttemptAt:
          type: string
          format: date-time
          description: Null once it was delivered or given up.
          nullable: true
      required:
      - attempts
    WebhookOn:
      type: string
      description: "When the job's webhook is called. Default: JOB_END."
      enum:
      - JOB_END
      - HEALTH_CHANGE
    WebhookSecret:
      type: object
      properties:
        secret:
          type: string
          description: For any Standard Webhooks library.
      required:
      - secret
    WriterActivity:
      type: object
      properties:
        bytesWritten:
          type: integer
          format: int64
        commits:
          type: integer
          format: int64
        lastCommitAt:
          type: string
          format: date-time
        name:
          type: string
          description: Null for the commits that name none.
          nullable: true
        rowsWritten:
          type: integer
          format: int64
          nullable: true
        tableCount:
          type: integer
          format: int64
          description: How many tables it changed.
        tables:
          type: array
          description: Those that it changed most often.
          items:
            $ref: "#/components/schemas/WriterTable"
      required:
      - bytesWritten
      - commits
      - lastCommitAt
      - tableCount
      - tables
    WriterTable:
      type: object
      description: Those that it changed most often.
      properties:
        commits:
          type: integer
          format: int64
        database:
          type: string
        puid:
          type: string
        table:
          type: string
      required:
      - commits
      - database
      - puid
      - table
    Writers:
      type: object
      properties:
        clusters:
          type: array
          items:
            $ref: "#/components/schemas/WriterActivity"
        engines:
          type: array
          items:
            $ref: "#/components/schemas/WriterActivity"
        users:
          type: array
          items:
            $ref: "#/components/schemas/WriterActivity"
      required:
      - clusters
      - engines
      - users
  securitySchemes:
    bearer:
      scheme: bearer
      type: http
