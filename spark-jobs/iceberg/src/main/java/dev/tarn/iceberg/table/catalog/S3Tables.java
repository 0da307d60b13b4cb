package dev.tarn.iceberg.table.catalog;

import java.util.regex.Pattern;
import org.apache.commons.lang3.ClassUtils;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalog;

/** Recognises Amazon S3 Tables, by whichever catalog it is reached. */
public final class S3Tables {
  /** Why Tarn sets no tag there. */
  public static final String NO_TAGS =
      "S3 Tables stops expiring the snapshots of a table that has a tag.";

  private static final String OWN_CATALOG = "software.amazon.s3tables.iceberg.S3TablesCatalog";

  /** Its own REST endpoint takes a table bucket's ARN, and Glue's takes the bucket's catalog. */
  private static final Pattern WAREHOUSE =
      Pattern.compile("^arn:[\\w-]+:s3tables:|(^|:)s3tablescatalog/");

  /** Each table has a bucket of its own. */
  private static final Pattern LOCATION = Pattern.compile("\\w+://[^/]+--table-s3(/.*)?");

  private S3Tables() {}

  static boolean isServedBy(Catalog catalog) {
    if (catalog instanceof RESTCatalog rest) {
      return WAREHOUSE
          .matcher(rest.properties().getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, ""))
          .find();
    }
    for (Class<?> type : ClassUtils.hierarchy(catalog.getClass())) {
      if (type.getName().equals(OWN_CATALOG)) {
        return true;
      }
    }
    return false;
  }

  static boolean holds(String tableLocation) {
    return LOCATION.matcher(tableLocation).matches();
  }
}
