# Tarn, Postgres, and a Spark master with one worker. Set POSTGRES_PASSWORD, TARN_ADMIN_TOKEN and
# TARN_SECRET_KEY, in the environment or in .env, then: docker compose up --build
x-tarn-image: &tarn-image
  build: .
  init: true
  restart: unless-stopped

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: tarn
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    configs:
      - source: lake-database
        target: /docker-entrypoint-initdb.d/lake.sql
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tarn]
      interval: 2s
      retries: 30

  tarn:
    <<: *tarn-image
    depends_on:
      postgres:
        condition: service_healthy
      spark-master:
        condition: service_started
    environment:
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/tarn
      SPRING_DATASOURCE_USERNAME: tarn
      SPRING_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:?}
      TARN_ADMIN_TOKEN: ${TARN_ADMIN_TOKEN:?}
      TARN_SECRET_KEY: ${TARN_SECRET_KEY:?}
    configs:
      - source: tarn-yaml
        target: /var/lib/tarn/tarn.yaml
      - source: spark-defaults
        target: /var/lib/tarn/spark-defaults.conf
    ports:
      - 127.0.0.1:8080:8080
    stop_grace_period: 40s
    volumes:
      - home:/var/lib/tarn
      - data:/data

  spark-master:
    <<: *tarn-image
    command: [spark-class, org.apache.spark.deploy.master.Master, --host, spark-master, --port, "7077"]
    environment:
      SPARK_DAEMON_JAVA_OPTS: -Dspark.master.rest.enabled=false

  spark-worker:
    <<: *tarn-image
    command: [spark-class, org.apache.spark.deploy.worker.Worker, --work-dir, /var/lib/tarn/worker, "spark://spark-master:7077"]
    depends_on:
      - spark-master
    volumes:
      - data:/data

configs:
  lake-database:
    content: CREATE DATABASE lake;
  tarn-yaml:
    content: |
      tarn.engines:
        local:
          allowed-roots: [/data]
        cluster:
          master: spark://spark-master:7077
          properties-file: spark-defaults.conf
          allowed-roots: [/data]
          max-running: 1
  spark-defaults:
    content: |
      spark.driver.host tarn
      spark.driver.bindAddress tarn
      spark.sql.catalog.lake org.apache.iceberg.spark.SparkCatalog
      spark.sql.catalog.lake.type jdbc
      spark.sql.catalog.lake.uri jdbc:postgresql://postgres/lake
      spark.sql.catalog.lake.jdbc.user tarn
      spark.sql.catalog.lake.jdbc.password ${POSTGRES_PASSWORD:?}
      spark.sql.catalog.lake.jdbc.schema-version V1
      spark.sql.catalog.lake.warehouse /data/lake

volumes:
  postgres:
  home:
  data:
