package dev.tarn.security;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;

/** The types of JWT that may sign in: plain ones, and the access tokens of RFC 9068. */
@Configuration(proxyBeanMethods = false)
class JwtTypes {
  // Spring drops its own check, which takes only JWT, when it finds a validator of this class.
  @Bean
  JwtTypeValidator jwtTypeValidator() {
    JwtTypeValidator validator = new JwtTypeValidator("JWT", "at+jwt", "application/at+jwt");
    validator.setAllowEmpty(true);
    return validator;
  }
}
