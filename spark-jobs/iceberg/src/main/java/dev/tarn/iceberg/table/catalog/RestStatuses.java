package dev.tarn.iceberg.table.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.RestStatus;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.iceberg.common.DynConstructors;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.responses.ErrorResponseParser;
import org.apache.iceberg.shaded.org.apache.hc.client5.http.classic.ExecChain;
import org.apache.iceberg.shaded.org.apache.hc.client5.http.classic.ExecChainHandler;
import org.apache.iceberg.shaded.org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.iceberg.shaded.org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.iceberg.shaded.org.apache.hc.core5.http.HttpException;
import org.apache.iceberg.shaded.org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.iceberg.spark.source.HasIcebergCatalog;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Throws a REST catalog's passing failures with their status, after the client's own retries.
 * Iceberg 1.10 drops it, so that they would look like a request that the catalog does not support.
 */
final class RestStatuses implements ExecChainHandler {
  private static final Logger LOG = LoggerFactory.getLogger(RestStatuses.class);

  /** Iceberg has exceptions for these. */
  private static final Set<Integer> TYPED = Set.of(500, 503);

  private static final int MAX_BODY = 1 << 16;

  private RestStatuses() {}

  /** Opens a catalog of any kind. */
  static void open(HasIcebergCatalog plugin, String name, CaseInsensitiveStringMap options) {
    try {
      plugin.initialize(name, options);
    } catch (RESTException e) {
      // These first requests cannot be seen, so an answer without a status may be a passing one.
      if (String.valueOf(e.getMessage()).startsWith("Unable to process: ")) {
        throw ErrorCode.UNAVAILABLE.because(
            "the catalog %s does not open (%s).".formatted(name, e.getMessage()), e);
      }
      throw e;
    }
    if (plugin.icebergCatalog() instanceof RESTCatalog rest) {
      install(rest);
    }
  }

  /** Iceberg has no setting or hook for this. */
  private static void install(RESTCatalog catalog) {
    try {
      Object http = catalog;
      for (String field : List.of("sessionCatalog", "client", "httpClient")) {
        http = FieldUtils.readField(http, field, true);
      }
      Object chain = FieldUtils.readField(http, "execChain", true);
      Object longer =
          DynConstructors.builder()
              .hiddenImpl(chain.getClass(), ExecChainHandler.class, chain.getClass())
              .buildChecked()
              .newInstance(new RestStatuses(), chain);
      FieldUtils.writeField(http, "execChain", longer, true);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      LOG.warn("Cannot see the HTTP statuses of the catalog {}: {}", catalog.name(), e.toString());
    }
  }

  @Override
  public ClassicHttpResponse execute(
      ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
      throws IOException, HttpException {
    ClassicHttpResponse response = chain.proceed(request, scope);
    if (!RestStatus.mayPass(response.getCode()) || TYPED.contains(response.getCode())) {
      return response;
    }
    try (response) {
      throw new RestStatus(response.getCode(), reasonOf(response));
    }
  }

  private static String reasonOf(ClassicHttpResponse response) throws IOException, HttpException {
    try {
      return ErrorResponseParser.fromJson(
              EntityUtils.toString(response.getEntity(), UTF_8, MAX_BODY))
          .message();
    } catch (RuntimeException isAProxysPage) {
      return String.valueOf(response.getReasonPhrase());
    }
  }
}
