package dev.tarn.security;

import dev.tarn.api.ApiException;
import dev.tarn.contract.driver.DriverProtocol;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Which role each route needs. */
@Configuration(proxyBeanMethods = false)
class AccessRules {
  @Bean
  SecurityFilterChain routes(
      HttpSecurity http,
      Callers callers,
      @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
    return http.authorizeHttpRequests(
            routes -> {
              routes.dispatcherTypeMatchers(DispatcherType.ASYNC, DispatcherType.ERROR).permitAll();
              routes
                  .requestMatchers("/actuator/health/**", "/v3/api-docs*/**", "/swagger-ui*/**")
                  .permitAll();
              // The console's files hold no data; it asks the API with its user's token.
              routes
                  .requestMatchers("/", "/index.html", "/console/**", "/webjars/uplot/**")
                  .permitAll();
              // Drivers prove themselves with their own keys.
              routes.requestMatchers(DriverProtocol.BASE + "/*").permitAll();
              routes
                  .requestMatchers(
                      "/api/v1/tokens/**", "/api/v1/webhooks/secret", "/api/v1/conversions/drop")
                  .hasAuthority(Role.ADMIN.name());
              routes.requestMatchers(HttpMethod.GET).hasAuthority(Role.VIEWER.name());
              routes.anyRequest().hasAuthority(Role.OPERATOR.name());
            })
        .addFilterBefore(new BearerFilter(callers, problems), AnonymousAuthenticationFilter.class)
        .exceptionHandling(
            errors ->
                errors
                    .authenticationEntryPoint(
                        (request, response, e) ->
                            problems.resolveException(request, response, null, Bearer.refusal()))
                    .accessDeniedHandler(
                        (request, response, e) ->
                            problems.resolveException(request, response, null, forbidden(request))))
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        // There are no cookies to ride on.
        .csrf(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .build();
  }

  private static ApiException forbidden(HttpServletRequest request) {
    return new ApiException(
        HttpStatus.FORBIDDEN,
        "FORBIDDEN",
        "Cannot "
            + request.getMethod()
            + " "
            + request.getRequestURI()
            + ": the token's role is too weak");
  }
}
