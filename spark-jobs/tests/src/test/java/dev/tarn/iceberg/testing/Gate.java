package dev.tarn.iceberg.testing;

import java.util.function.Supplier;
import org.apache.iceberg.rest.responses.ErrorResponse;

/** Stands in front of the REST test server for one schema, as a proxy or another product would. */
public interface Gate {
  Gate NO_STAGING =
      (request, server) ->
          request.body().contains("\"stage-create\":true")
              ? Reply.error(400, "BadRequestException", "Stage create is not supported")
              : server.get();

  Reply answer(Request request, Supplier<Reply> server);

  record Request(String method, String uri, String body, String ifNoneMatch) {
    public boolean isCommit() {
      return method.equals("POST") && uri.contains("/tables/") && !uri.endsWith("/metrics");
    }
  }

  record Reply(int status, String body, String entityTag) {
    public Reply(int status, String body) {
      this(status, body, null);
    }

    /** The connection is closed with no answer. */
    public static final Reply NONE = new Reply(0, "");

    public static Reply error(int status, String type, String message) {
      return new Reply(
          status,
          org.apache.iceberg.rest.responses.ErrorResponseParser.toJson(
              ErrorResponse.builder()
                  .responseCode(status)
                  .withType(type)
                  .withMessage(message)
                  .build()));
    }
  }
}
