package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An OIDC issuer on loopback: a discovery document and one signing key. */
public final class FakeIssuer {
  public static final RSAKey KEY = newKey();
  public static final String URL = serve();

  private FakeIssuer() {}

  public static String sign(JWTClaimsSet.Builder claims, RSAKey key) throws JOSEException {
    return sign(null, claims, key);
  }

  public static String sign(@Nullable String type, JWTClaimsSet.Builder claims, RSAKey key)
      throws JOSEException {
    JWSHeader header =
        new JWSHeader.Builder(JWSAlgorithm.RS256)
            .keyID(key.getKeyID())
            .type(type == null ? null : new JOSEObjectType(type))
            .build();
    SignedJWT jwt = new SignedJWT(header, claims.build());
    jwt.sign(new RSASSASigner(key));
    return jwt.serialize();
  }

  public static RSAKey newKey() {
    try {
      return new RSAKeyGenerator(2048).keyID("one").generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String serve() {
    try {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      String url = "http://127.0.0.1:" + server.getAddress().getPort();
      Map.of(
              "/.well-known/openid-configuration",
              "{\"issuer\": \"%1$s\", \"jwks_uri\": \"%1$s/keys\"}".formatted(url),
              "/keys",
              new JWKSet(KEY.toPublicJWK()).toString())
          .forEach(
              (path, body) ->
                  server.createContext(
                      path,
                      exchange -> {
                        exchange.getResponseHeaders().add("Content-Type", "application/json");
                        exchange.sendResponseHeaders(200, 0);
                        exchange.getResponseBody().write(body.getBytes(UTF_8));
                        exchange.close();
                      }));
      server.start();
      return url;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
