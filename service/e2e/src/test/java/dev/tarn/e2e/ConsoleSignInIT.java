package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.tarn.client.model.Role;
import dev.tarn.client.model.Token;
import dev.tarn.client.model.TokenRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Signing in to the console and being signed out, on a service that also takes an issuer's JWTs.
 */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Browser.DRIVER, matches = ".+")
class ConsoleSignInIT {
  @TempDir private static Path home;
  private static RSAKey issuersKey;
  private static TarnProcess tarn;

  @RegisterExtension final Browser browser = new Browser().expectFailedCalls();

  @BeforeAll
  static void start() throws Exception {
    issuersKey = new RSAKeyGenerator(2048).generate();
    String encoded = Base64.getEncoder().encodeToString(issuersKey.toPublicKey().getEncoded());
    Path key =
        Files.writeString(
            home.resolve("issuer.pem"),
            "-----BEGIN PUBLIC KEY-----\n" + encoded + "\n-----END PUBLIC KEY-----\n");
    tarn =
        new TarnProcess(home)
            .settings(
                """
                spring.security.oauth2.resourceserver.jwt: {public-key-location: '%s', audiences: tarn}
                tarn.oidc: {operator: [sales], groups: [{name: sales, scopes: [lake.sales]}]}
                tarn.engines.local.max-running: 0
                """
                    .formatted(key.toUri()))
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    tarn.close();
  }

  private static String jwt(String group, long expiry) throws Exception {
    JWTClaimsSet claims =
        new JWTClaimsSet.Builder()
            .subject("ann")
            .audience("tarn")
            .claim("roles", List.of(group))
            .claim("exp", expiry)
            .build();
    SignedJWT jwt = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), claims);
    jwt.sign(new RSASSASigner(issuersKey));
    return jwt.serialize();
  }

  private static Token token(String name) throws Exception {
    return tarn.api
        .tokens()
        .createToken(new TokenRequest().name(name).role(Role.OPERATOR).scopes(List.of("*")));
  }

  @Test
  void aUserOfTheIssuerSignsInAndWorksWithinTheirGroupsScopes() throws Exception {
    long later = 32_000_000_000L;
    browser.signIn(tarn, jwt("sales", later)).awaitText("oidc:ann · operator · lake.sales");
    browser
        .click("New conversion")
        .awaitValue("Schema", "sales")
        .click("Convert")
        .awaitState("Queued");
    assertThat(browser.texts("dd")).contains("oidc:ann");

    browser.signIn(tarn, jwt("guests", later)).awaitText("oidc:ann has no role");
    browser
        .signIn(tarn, jwt("sales", 60))
        .awaitFault("Token", "Token: expired at 1970-01-01T00:01:00Z");
  }

  @Test
  void aRevokedTokenIsExplainedAndTheFormKeepsWhatWasTyped() throws Exception {
    Token first = token("first");
    browser
        .signIn(tarn, first.getToken())
        .click("New conversion")
        .type("Catalog", "lake")
        .type("Schema", "typed");

    tarn.api.tokens().revokeToken(first.getId());
    browser.click("Convert").awaitText("Sign in again", "the token is unknown, or was revoked");
    browser
        .type("Token", first.getToken())
        .click("Sign in")
        .awaitFault("Token", "Token: is unknown, or was revoked");
    browser
        .type("Token", token("second").getToken())
        .click("Sign in")
        .awaitText("second · operator", "This was not done");

    browser.awaitValue("Schema", "typed").click("Convert").awaitState("Queued");
    assertThat(tarn.call("GET", "/api/v1/jobs?schema=typed", "").body())
        .containsOnlyOnce("submittedBy")
        .contains("second");
  }

  @Test
  void aPageThatKeepsItselfUpToDateSaysWhenTheTokenExpiredAndGoesOn() throws Exception {
    browser
        .signIn(tarn, token("brief").getToken())
        .open("jobs?name=later")
        .awaitText("Nothing matches");

    try (Connection postgres = tarn.postgres();
        Statement statement = postgres.createStatement()) {
      statement.execute(
          "UPDATE api_token SET expires_at = '2020-02-03T04:05:06Z' WHERE name = 'brief'");
    }
    browser.awaitText("the token expired at 2020-02-03T04:05:06Z");
    tarn.submit(Lake.request("later", "t"));

    browser
        .type("Token", TarnProcess.TOKEN)
        .click("Sign in")
        .awaitText("lake.later.t")
        .awaitNoText("Sign in again");
  }
}
