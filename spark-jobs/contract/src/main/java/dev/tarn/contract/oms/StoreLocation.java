package dev.tarn.contract.oms;

import java.util.regex.Pattern;

/** Where a store lies. */
public record StoreLocation(String baseLocation, String dbName) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]\\w{0,127}");

  /** The folder that holds the store's tables. */
  public String folder() {
    return baseLocation + (baseLocation.endsWith("/") ? "" : "/") + dbName;
  }

  /** Checks the name of a database or table, which is also that of a folder. */
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "must be at most 128 letters, digits and underscores, not starting with an underscore, but is '"
              + name
              + "'");
    }
    return name;
  }
}
