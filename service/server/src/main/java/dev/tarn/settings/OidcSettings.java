package dev.tarn.settings;

import dev.tarn.contract.access.Scopes;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code tarn.oidc}. The issuer and the audience are Spring's own settings.
 *
 * @param nameClaim the claim that names the caller
 * @param rolesClaim the claim that lists the caller's roles or groups; dots lead into objects
 * @param viewer the values of that claim that make a viewer
 * @param operator those that make an operator
 * @param admin those that make an admin
 * @param groupsClaim the claim that lists the groups that give scopes; default: the roles claim
 * @param groups the scopes of each group; default: every user has all. A list, since Spring would
 *     drop the slash from a key such as /sales
 */
public record OidcSettings(
    @DefaultValue("sub") String nameClaim,
    @DefaultValue("roles") String rolesClaim,
    @DefaultValue("viewer") List<String> viewer,
    @DefaultValue("operator") List<String> operator,
    @DefaultValue("admin") List<String> admin,
    @Nullable String groupsClaim,
    @Nullable List<Group> groups) {
  public OidcSettings {
    SettingException.check(
        groups == null ? groupsClaim == null : !groups.isEmpty(),
        "tarn.oidc.groups",
        "must list a group. For no scopes at all, leave out both groups and groups-claim");
  }

  /** A value of the groups claim, and what its members may reach. */
  public record Group(@DefaultValue("") String name, @DefaultValue List<String> scopes) {
    public Group {
      SettingException.check(
          !name.isBlank() && !scopes.isEmpty(),
          "tarn.oidc.groups",
          "must give each group a name and scopes; write \"*\" for everything");
      try {
        scopes.forEach(Scopes.Grant::parse);
      } catch (IllegalArgumentException e) {
        throw new SettingException(
            "tarn.oidc.groups", "has a scope for " + name + " that " + e.getMessage());
      }
    }
  }
}
