package dev.tarn.security;

import static dev.tarn.TestService.call;
import static dev.tarn.TestService.conversion;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jwt.JWTClaimsSet;
import dev.tarn.FakeIssuer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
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
    String token = FakeIssuer.sign(claims("staff", "data-eng"), FakeIssuer.KEY);

    assertThat(
            call("POST", "/api/v1/conversions", token, conversion("s", "t", ""))
                .text("/submittedBy"))
        .isEqualTo("oidc:etl");
    assertThat(call("GET", "/api/v1/tokens", token, "").status()).isEqualTo(403);
    assertThat(
            call("GET", "/api/v1/jobs", FakeIssuer.sign(claims("staff"), FakeIssuer.KEY), "")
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
  void groupsGiveTheirScopesTogether() throws Exception {
    assertThat(me("data-eng", "/teams/sales", "finance").path("scopes"))
        .hasToString("[\"lake.finance\",\"lake.sales\",\"store:sales\"]");
    assertThat(me("data-eng", "finance", "platform").path("scopes")).isEmpty();
    assertThat(me("data-eng").path("scopes")).isEmpty();
    assertThat(me("finance").hasNonNull("role")).isFalse();
    String token = FakeIssuer.sign(claims("data-eng", "finance"), FakeIssuer.KEY);
    assertThat(
            call("POST", "/api/v1/conversions", token, conversion("sales", "t", ""))
                .text("/detail"))
        .contains("needs the scope lake.sales");
  }

  private static JsonNode me(String... groups) throws Exception {
    return call("GET", "/api/v1/me", FakeIssuer.sign(claims(groups), FakeIssuer.KEY), "").json();
  }
}
