package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.StringUtils;

/**
 * SSO, its token service, STS and a bucket "lake", on one loopback port. Each key or token that it
 * gives is named after what it was given for.
 */
final class FakeAws implements AutoCloseable {
  /** Each request to the bucket, with the key that signed it. */
  final List<String> bucketRequests = new CopyOnWriteArrayList<>();

  private final HttpServer server;

  FakeAws() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = body(exchange).getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private String body(HttpExchange exchange) throws IOException {
    String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    String signer =
        StringUtils.substringBetween(
            exchange.getRequestHeaders().getFirst("Authorization"), "Credential=", "/");
    return switch (exchange.getRequestURI().getPath()) {
      case "/token" ->
          """
          {"accessToken": "renewed-by-%s", "expiresIn": 3600}"""
              .formatted(StringUtils.substringBetween(request, "\"refreshToken\":\"", "\""));
      case "/federation/credentials" ->
          """
          {"roleCredentials": {"accessKeyId": "sso-for-%s", "secretAccessKey": "s", "sessionToken": "t", "expiration": 4102444800000}}"""
              .formatted(exchange.getRequestHeaders().getFirst("x-amz-sso_bearer_token"));
      case "/" ->
          """
          <%1$sResponse><%1$sResult>
            <Credentials>
              <AccessKeyId>role-for-%2$s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
              <SessionToken>t</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration>
            </Credentials>
            <AssumedRoleUser><Arn>arn:aws:sts::111111111111:assumed-role/lake/tarn</Arn></AssumedRoleUser>
          </%1$sResult></%1$sResponse>"""
              .formatted(
                  field(request, "Action"),
                  signer == null ? field(request, "WebIdentityToken") : signer);
      default -> {
        bucketRequests.add(
            URLDecoder.decode(exchange.getRequestURI().toString(), UTF_8) + " by " + signer);
        yield exchange.getRequestMethod().equals("HEAD")
            ? ""
            : """
            <ListBucketResult><IsTruncated>false</IsTruncated><Contents>
              <Key>a b/_delta_log/00000000000000000007.json</Key><Size>5</Size>
              <LastModified>1970-01-01T00:00:09.000Z</LastModified>
            </Contents></ListBucketResult>""";
      }
    };
  }

  private static String field(String form, String name) {
    return StringUtils.substringBetween("&" + form + "&", "&" + name + "=", "&");
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
