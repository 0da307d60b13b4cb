"""Prints the rows of a table on S3 as PyIceberg reads them, with tabs between the values."""

import sys

from pyiceberg.table import StaticTable

s3_endpoint, metadata_location = sys.argv[1:]
table = StaticTable.from_metadata(metadata_location, {"s3.endpoint": s3_endpoint, "s3.region": "us-east-1"})
for row in table.scan().to_arrow().to_pylist():
    print(*row.values(), sep="\t")
