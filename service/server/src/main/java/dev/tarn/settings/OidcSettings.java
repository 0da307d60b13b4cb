package dev.tarn.settings;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code tarn.oidc}. The issuer and the audience are Spring's own settings.
 *
 * @param nameClaim the claim that names the caller
 * @param rolesClaim the claim that lists the caller's roles or groups; dots lead into objects
 * @param viewer the values of that claim that make a viewer
 * @param operator those that make an operator
 * @param admin those that make an admin
 */
public record OidcSettings(
    @DefaultValue("sub") String nameClaim,
    @DefaultValue("roles") String rolesClaim,
    @DefaultValue("viewer") List<String> viewer,
    @DefaultValue("operator") List<String> operator,
    @DefaultValue("admin") List<String> admin) {}
