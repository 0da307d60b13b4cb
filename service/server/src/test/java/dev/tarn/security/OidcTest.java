package dev.tarn.security;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.TestService.bean;
import static dev.tarn.TestService.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jwt.JWTClaimsSet;
import dev.tarn.FakeIssuer;
import dev.tarn.contract.access.Scopes;
import dev.tarn.settings.Home;
import dev.tarn.settings.Settings;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import tools.jackson.databind.JsonNode;

class OidcTest {
  private static JWTClaimsSet.Builder claims(String... groups) {
    return new JWTClaimsSet.Builder()
        .issuer(FakeIssuer.URL)
        .audience("tarn")
        .subject("etl")
        .claim("realm", Map.of("groups", List.of(groups)));
  }

  @Test
  void aGroupGrantsItsRoleAndTheJobNamesTheCaller() throws Exception {
    String token = FakeIssuer.sign(claims("staff", "platform", "data-eng"), FakeIssuer.KEY);

    assertThat(
            call("POST", "/api/v1/conversions", token, conversion("s").table("t"))
                .text("/submittedBy"))
        .isEqualTo("oidc:etl");
    assertThat(call("GET", "/api/v1/tokens", token, "").status()).isEqualTo(403);
    assertThat(
            call(
                    "GET",
                    "/api/v1/jobs",
                    FakeIssuer.sign(claims("staff", "platform"), FakeIssuer.KEY),
                    "")
                .status())
        .isEqualTo(403);
  }

  @Test
  void aTokenThatIsNotTheIssuersOrNotForTarnOrExpiredIsRefused() throws Exception {
    assertThat(
            List.of(
                FakeIssuer.sign(claims("admin"), FakeIssuer.newKey()),
                FakeIssuer.sign(claims("admin").audience("another"), FakeIssuer.KEY),
                FakeIssuer.sign(claims("admin").issuer(FakeIssuer.URL + "/other"), FakeIssuer.KEY),
                FakeIssuer.sign(claims("admin").claim("exp", 1), FakeIssuer.KEY),
                "not.a.jwt"))
        .allSatisfy(
            token -> assertThat(call("GET", "/api/v1/jobs", token, "").status()).isEqualTo(401));
  }

  @Test
  void theHolderOfAnExpiredTokenIsToldWhen() throws Exception {
    String token = FakeIssuer.sign(claims("admin").claim("exp", 60), FakeIssuer.KEY);

    assertThat(call("GET", "/api/v1/me", token, "").text("/detail"))
        .endsWith("the token expired at 1970-01-01T00:01:00Z");
  }

  @Test
  void groupsGiveTheirScopesTogether() throws Exception {
    assertThat(me("data-eng", "/teams/sales", "finance").path("scopes"))
        .hasToString("[\"lake.finance\",\"lake.sales\",\"store:sales\"]");
    assertThat(me("data-eng", "finance", "platform").path("scopes")).isEmpty();
    assertThat(me("finance").hasNonNull("role")).isFalse();
    String token = FakeIssuer.sign(claims("data-eng", "finance"), FakeIssuer.KEY);
    assertThat(
            call("POST", "/api/v1/conversions", token, conversion("sales").table("t"))
                .text("/detail"))
        .contains("needs the scope lake.sales");
  }

  @Test
  void aRoleWithNoneOfTheGroupsReachesNothing() throws Exception {
    String token = FakeIssuer.sign(claims("admin"), FakeIssuer.KEY);

    assertThat(me("admin").hasNonNull("role")).isFalse();
    assertThat(call("GET", "/actuator/prometheus", token, "").status()).isEqualTo(403);
    assertThat(
            List.of(
                call("GET", "/api/v1/jobs", token, ""),
                call("POST", "/api/v1/conversions", token, conversion("s").table("t"))))
        .allSatisfy(
            answer -> {
              assertThat(answer.status()).isEqualTo(403);
              assertThat(answer.text("/detail")).contains("has no scope", "tarn.oidc.groups");
            });
  }

  @Test
  void aMissingGroupsClaimGivesNoScopeAndOnlyOAuthsOwnClaimsAreSplit() throws Exception {
    Settings settings =
        new Binder(
                new MapConfigurationPropertySource(
                    Map.of(
                        "home", "unused",
                        "admin-token", "unused",
                        "oidc.roles-claim", "scope",
                        "oidc.groups-claim", "groups",
                        "oidc.groups[0].name", "sales",
                        "oidc.groups[0].scopes", "lake.sales")))
            .bindOrCreate("", Settings.class);
    Callers callers =
        new Callers(
            settings,
            bean(Home.class),
            bean(StoredTokens.class),
            Optional.of(bean(JwtDecoder.class)),
            Clock.systemUTC());
    JWTClaimsSet.Builder operator = claims().claim("scope", "openid operator");

    assertThat(callers.holding(FakeIssuer.sign(operator, FakeIssuer.KEY)))
        .contains(new Caller("oidc:etl", null, Scopes.NONE));
    assertThat(callers.holding(FakeIssuer.sign(operator.claim("groups", "sales"), FakeIssuer.KEY)))
        .contains(new Caller("oidc:etl", Role.OPERATOR, Scopes.parse(List.of("lake.sales"))));
  }

  @Test
  void aClaimThatIsOneTextIsOneValue() throws Exception {
    String token =
        FakeIssuer.sign(
            claims().claim("realm", Map.of("groups", "Helpdesk admin")), FakeIssuer.KEY);

    JsonNode me = call("GET", "/api/v1/me", token, "").json();

    assertThat(me.path("scopes")).hasToString("[\"lake.helpdesk\"]");
    assertThat(me.hasNonNull("role")).isFalse();
  }

  private static JsonNode me(String... groups) throws Exception {
    return call("GET", "/api/v1/me", FakeIssuer.sign(claims(groups), FakeIssuer.KEY), "").json();
  }
}
