package dev.tarn.iceberg.table.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalCause;
import com.google.common.cache.RemovalNotification;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.jspecify.annotations.Nullable;

/**
 * Hands JDBC catalogs from one job of a driver to the next, since logging in takes longer than a
 * small job's work. Such a catalog keeps nothing of its tables.
 */
final class KeptConnections {
  /** Counted from the login. A firewall may silently drop a connection that idles for longer. */
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private static final int MAX_CATALOGS = 8;

  /** All that a catalog is opened with. It holds secrets. */
  record Settings(String catalog, scala.collection.immutable.Map<String, String> conf) {
    @Override
    public String toString() {
      return "Settings of " + catalog;
    }
  }

  private static final Cache<Settings, LakeCatalog> IDLE =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_CATALOGS)
          .expireAfterWrite(LIFETIME.toSeconds(), TimeUnit.SECONDS)
          .removalListener(KeptConnections::closeUnlessTaken)
          .build();

  private KeptConnections() {}

  /** Returns a catalog that still answers, for the caller's use alone, or null. */
  static @Nullable LakeCatalog take(Settings settings) {
    LakeCatalog kept = IDLE.asMap().remove(settings);
    if (kept != null && (kept.age().compareTo(LIFETIME) > 0 || !answers(kept))) {
      kept.close();
      return null;
    }
    return kept;
  }

  static void keepOrClose(Settings settings, LakeCatalog catalog) {
    if (catalog.unwrapped().getClass() == JdbcCatalog.class) {
      IDLE.put(settings, catalog);
      // The cache expires entries only when it is used.
      CompletableFuture.delayedExecutor(LIFETIME.toSeconds() + 1, TimeUnit.SECONDS)
          .execute(IDLE::cleanUp);
    } else {
      catalog.close();
    }
  }

  private static boolean answers(LakeCatalog catalog) {
    try {
      ((JdbcCatalog) catalog.unwrapped()).namespaceExists(Namespace.of("default"));
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }

  private static void closeUnlessTaken(RemovalNotification<Settings, LakeCatalog> removal) {
    if (removal.getCause() != RemovalCause.EXPLICIT) {
      requireNonNull(removal.getValue()).close();
    }
  }
}
