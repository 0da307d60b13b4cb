// Prints the rows of a table on S3 as ClickHouse reads them, with tabs between the values.
const { query } = require("chdb");

const [endpoint, metadataLocation] = process.argv.slice(2);
const [, folder, metadata] = metadataLocation.match(/^s3:\/\/(.*)\/(metadata\/[^/]*)$/);
const { AWS_ACCESS_KEY_ID: key, AWS_SECRET_ACCESS_KEY: secret } = process.env;
const table = `icebergS3('${endpoint}/${folder}', '${key}', '${secret}', SETTINGS iceberg_metadata_file_path = '${metadata}')`;
process.stdout.write(query(`SELECT * FROM ${table}`, "TabSeparated"));
