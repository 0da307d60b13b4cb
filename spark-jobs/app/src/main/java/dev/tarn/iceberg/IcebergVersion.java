package dev.tarn.iceberg;

import org.apache.iceberg.IcebergBuild;
import org.jspecify.annotations.Nullable;

/** The Iceberg that conversions are tested on. A cluster's own jar wins over the bundled one. */
public final class IcebergVersion {
  private static final String SUPPORTED = "1.12.";

  private IcebergVersion() {}

  /** Why the Iceberg on the class path cannot be used, or null. */
  public static @Nullable String fault() {
    String version = IcebergBuild.version();
    return version.startsWith(SUPPORTED)
        ? null
        : "the engine has Iceberg %s on its class path, and Tarn needs %sx"
            .formatted(version, SUPPORTED);
  }
}
