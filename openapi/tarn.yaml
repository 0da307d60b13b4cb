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
- description: "The state, results and log of every submission."
  name: Jobs
- description: Submissions that repeat by cron.
  name: Schedules
- description: Bearer tokens. Admins only.
  name: Tokens
- description: Calls to your own URL when a job ends.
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
          nullable: true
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
          nullable: true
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
      summary: List the MoR/CoW pairs and how fresh each is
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
      summary: "List the engines, with what requests may ask of each"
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
      summary: "Submit a job that tries the engine's callback, versions, executors,\
        \ catalogs and allowed roots"
      tags:
      - Engines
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
  /api/v1/schedules:
    get:
      operationId: listSchedules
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
      summary: Delete a schedule; its jobs stay
      tags:
      - Schedules
    get:
      operationId: getSchedule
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
                $ref: "#/components/schemas/Schedule"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Get a schedule
      tags:
      - Schedules
    put:
      operationId: replaceSchedule
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
          format: uuid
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
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Replace a schedule
      tags:
      - Schedules
  /api/v1/schedules/{id}/pause:
    post:
      operationId: pauseSchedule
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
                $ref: "#/components/schemas/Schedule"
          description: OK
        "4XX":
          $ref: "#/components/responses/Problem"
        "5XX":
          $ref: "#/components/responses/Problem"
      summary: Resume a schedule from its next tick
      tags:
      - Schedules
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
    Attempt:
      type: object
      properties:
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
        compactSource:
          type: boolean
          description: "Also commit the rewritten files to the source's main branch.\
            \ Default: false."
          nullable: true
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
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
          description: "How often a lost driver or a passing fault is tried. Default:\
            \ 3."
          nullable: true
        mergeSmallFiles:
          type: boolean
          description: "Rewrite small clean files along with those that lose rows.\
            \ Default: false."
          nullable: true
        method:
          allOf:
          - $ref: "#/components/schemas/Method"
          description: "Default: REGISTER."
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
          description: "From -1000 to 1000; higher starts first. Default: 0."
          nullable: true
        retain:
          type: string
          description: "How long a superseded CoW snapshot stays readable. Default:\
            \ 24h."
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
        timeout:
          type: string
          description: "How long the job may take from its first start. Default: 6h."
          nullable: true
        verify:
          type: boolean
          description: "Compare row counts and a checksum of both tables after the\
            \ sync. Default: false."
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
          bytesWritten:
            type: integer
            format: int64
            description: "Bytes of new data files; for a dry run, of the files that\
              \ would be rewritten."
            nullable: true
          catalog:
            type: string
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
          durationMs:
            type: integer
            format: int64
          errorCode:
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
          startedAt:
            type: string
            format: date-time
          status:
            $ref: "#/components/schemas/SyncStatus"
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
        catalog:
          type: string
        cowSchema:
          type: string
        cowTable:
          type: string
        engine:
          type: string
        lastError:
          allOf:
          - $ref: "#/components/schemas/SyncError"
          nullable: true
        lastJobId:
          type: string
          format: uuid
        lastSyncedAt:
          type: string
          format: date-time
          description: The end of the last good sync; null if there was none.
          nullable: true
        method:
          $ref: "#/components/schemas/Method"
        morTable:
          type: string
        oldestPinAt:
          type: string
          format: date-time
          description: When the oldest source snapshot that Tarn pins was committed.
          nullable: true
        schema:
          type: string
        sourceSnapshotId:
          type: string
          description: The source snapshot that the CoW table shows.
          nullable: true
      required:
      - catalog
      - cowSchema
      - cowTable
      - engine
      - lastJobId
      - method
      - morTable
      - schema
    DropRequest:
      type: object
      properties:
        catalog:
          type: string
        conf:
          type: object
          additionalProperties:
            type: string
            description: "Spark settings, held to the engine's allowed-conf."
          description: "Spark settings, held to the engine's allowed-conf."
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
          description: "How often a lost driver or a passing fault is tried. Default:\
            \ 3."
          nullable: true
        morTable:
          type: string
          description: The source. It is never dropped.
          nullable: true
        priority:
          type: integer
          format: int32
          description: "From -1000 to 1000; higher starts first. Default: 0."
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
          description: CONVERSION or DROP. Later releases add types.
          example: CONVERSION
        warnings:
          type: array
          items:
            type: string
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
          description: The lines from the offset on.
          items:
            type: string
            description: The lines from the offset on.
        next:
          type: integer
          format: int64
          description: The offset to ask for next.
      required:
      - complete
      - items
      - next
    Method:
      type: string
      enum:
      - REGISTER
      - CDC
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
      required:
      - items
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
        conversion:
          allOf:
          - $ref: "#/components/schemas/ConversionRequest"
          nullable: true
        cron:
          type: string
        drop:
          allOf:
          - $ref: "#/components/schemas/DropRequest"
          nullable: true
        id:
          type: string
          format: uuid
        lastError:
          type: string
          description: Why the last tick could not submit its job.
          nullable: true
        lastJobId:
          type: string
          format: uuid
          nullable: true
        lastTickAt:
          type: string
          format: date-time
          nullable: true
        name:
          type: string
        nextTickAt:
          type: string
          format: date-time
          nullable: true
        paused:
          type: boolean
        skippedTicks:
          type: integer
          format: int64
          description: Ticks that were left out because the job of an earlier one
            had not ended.
        timeZone:
          type: string
        updatedAt:
          type: string
          format: date-time
        updatedBy:
          type: string
      required:
      - cron
      - id
      - name
      - paused
      - skippedTicks
      - timeZone
      - updatedAt
      - updatedBy
    ScheduleRequest:
      type: object
      properties:
        conversion:
          allOf:
          - $ref: "#/components/schemas/ConversionRequest"
          nullable: true
        cron:
          type: string
          description: "Five fields, or six with the seconds first."
          example: 0 3 * * *
        drop:
          allOf:
          - $ref: "#/components/schemas/DropRequest"
          nullable: true
        name:
          type: string
          description: Unique.
          example: nightly-sales
        paused:
          type: boolean
          description: "Default: false for a new schedule; otherwise as it was."
          nullable: true
        timeZone:
          type: string
          description: "Default: UTC."
          example: Europe/Paris
          nullable: true
      required:
      - cron
      - name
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
        catalog:
          type: string
          description: "The Iceberg catalog, as the engine's Spark settings name it."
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
        exclude:
          type: array
          description: Glob patterns of table names that a whole-schema entry leaves
            out.
          items:
            type: string
          nullable: true
        morTable:
          type: string
          description: "The source table. Left out, every MoR table of the schema\
            \ is converted."
          nullable: true
        primaryKey:
          type: array
          description: "The key columns for CDC. Default: the source's identifier\
            \ fields."
          items:
            type: string
          nullable: true
        schema:
          type: string
          description: The source's schema. Nested schemas are dotted; backticks protect
            a dot.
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
      required:
      - name
      - role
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
    WebhookSecret:
      type: object
      properties:
        secret:
          type: string
          description: For any Standard Webhooks library.
      required:
      - secret
  securitySchemes:
    bearer:
      scheme: bearer
      type: http
