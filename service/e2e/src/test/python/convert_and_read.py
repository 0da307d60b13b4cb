"""Converts a table through the generated client, then prints its rows as PyIceberg reads them."""

import os
import sys

import tarn_client as tarn
from pyiceberg.table import StaticTable

catalog, schema, table, s3_endpoint = sys.argv[1:]
client = tarn.ApiClient(tarn.Configuration(host=os.environ["TARN_URL"], access_token=os.environ["TARN_TOKEN"]))
jobs = tarn.JobsApi(client)

request = tarn.ConversionRequest(syncs=[tarn.SyncInput(catalog=catalog, var_schema=schema, mor_table=table)])
job = tarn.ConversionsApi(client).submit_conversion(request)
while job.finished_at is None:
    job = jobs.get_job(job.id, wait="30s")
if job.state != tarn.JobState.SUCCEEDED:
    sys.exit(job.error.message)

[result] = jobs.list_job_results(job.id).items
cow = StaticTable.from_metadata(result.metadata_location, {"s3.endpoint": s3_endpoint, "s3.region": "us-east-1"})
for row in cow.scan().to_arrow().to_pylist():
    print(row["id"], row["note"])
