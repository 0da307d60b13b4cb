package dev.tarn.watsonx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.ibm.cloud.sdk.core.http.RequestBuilder;
import com.ibm.cloud.sdk.core.security.BearerTokenAuthenticator;
import com.ibm.cloud.sdk.core.service.BaseService;
import com.ibm.cloud.sdk.core.service.exception.BadRequestException;
import com.ibm.cloud.sdk.core.service.exception.NotFoundException;
import com.ibm.cloud.sdk.core.service.exception.UnauthorizedException;
import com.ibm.cloud.sdk.core.util.ResponseConverterUtils;
import dev.tarn.TestService;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.settings.ServiceAddress;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;

/** The routes through the transport and error parser that IBM's Java SDKs are built on. */
class IbmClientTest {
  private static final String BODY =
      """
      {"application_details": {"application": "any.jar", "class": "com.ibm.iceberg.apps.RegisterCowTable",
                               "arguments": ["--catalog", "lake", "--database", "ibm", "--mor-table", "t"]}}
      """;

  private static final class Applications extends BaseService {
    Applications(String token) {
      super("watsonx_data", new BearerTokenAuthenticator(token));
      setServiceUrl(TestService.bean(ServiceAddress.class).url() + "/lakehouse/api/v3");
      setDefaultHeaders(Map.of("AuthInstanceId", "crn:any", "LhInstanceId", "any"));
    }

    String submit(String body) {
      return json(RequestBuilder.post(url("")).bodyContent(body, "application/json"))
          .get("id")
          .getAsString();
    }

    JsonObject get(String id) {
      return json(RequestBuilder.get(url("/" + id)));
    }

    int stop(String id) {
      return createServiceCall(
              RequestBuilder.delete(url("/" + id)).build(), ResponseConverterUtils.getVoid())
          .execute()
          .getStatusCode();
    }

    private JsonObject json(RequestBuilder request) {
      return createServiceCall(
              request.header("Accept", "application/json").build(),
              ResponseConverterUtils.getValue(JsonObject.class))
          .execute()
          .getResult();
    }

    private HttpUrl url(String rest) {
      return RequestBuilder.resolveRequestUrl(
          getServiceUrl(), "/spark_engines/idle/applications" + rest);
    }
  }

  private final Applications client = new Applications(TestService.ADMIN);

  @Test
  void aPollerSeesEachStateAndTheCauseOfAFailure() {
    String id = client.submit(BODY);
    PlayedDriver driver = PlayedDriver.launched(id, 1);
    assertThat(client.get(id).get("state").getAsString()).isEqualTo("submitted");
    driver.register();
    assertThat(client.get(id).get("state").getAsString()).isEqualTo("running");

    driver.report(1).failure();

    assertThat(client.stop(id)).isEqualTo(204);
    JsonObject failed = client.get(id);
    assertThat(Stream.of("state", "return_code").map(field -> failed.get(field).getAsString()))
        .containsExactly("failed", "1");
    assertThat(failed.keySet())
        .contains("start_time", "end_time", "failed_time")
        .doesNotContain("finish_time");
    assertThat(failed.get("state_details").toString()).contains("user_error", "It broke");
  }

  @Test
  void refusalsBecomeIbmExceptionsWithTarnsMessage() {
    assertThatThrownBy(() -> client.submit(BODY.replace("--catalog", "--katalog")))
        .isInstanceOf(BadRequestException.class)
        .hasMessageContaining("did you mean --catalog?");
    assertThatThrownBy(() -> client.get(UUID.randomUUID().toString()))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("Cannot find");
    assertThatThrownBy(() -> new Applications("wrong").submit(BODY))
        .isInstanceOf(UnauthorizedException.class)
        .hasMessageContaining("the token is unknown");
  }
}
