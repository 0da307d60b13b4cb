package dev.tarn.security;

import dev.tarn.api.ApiException;
import dev.tarn.contract.driver.DriverProtocol;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.header.HeaderWriterFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Which routes need a caller, in a dispatch of any type. {@link RoleGuard} checks the role. */
@Configuration(proxyBeanMethods = false)
class AccessRules {
  static final String[] OPEN = {
    "/actuator/health/**",
    "/v3/api-docs*/**",
    "/swagger-ui*/**",
    // The console's files hold no data; it asks the API with its user's token.
    "/",
    "/index.html",
    "/console/**",
    "/webjars/uplot/**",
    // Drivers prove themselves with their own keys.
    DriverProtocol.BASE + "/*"
  };

  @Bean
  SecurityFilterChain routes(
      HttpSecurity http,
      Callers callers,
      @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
    return http.authorizeHttpRequests(
            routes -> {
              routes.requestMatchers(AccessRules::isErrorPage).permitAll();
              routes.requestMatchers(OPEN).permitAll();
              // It checks the role itself, and shows only what the caller's scopes cover.
              routes.requestMatchers("/actuator/prometheus").authenticated();
              routes.requestMatchers("/actuator/**").hasAuthority(BearerFilter.READS_EVERYTHING);
              routes.anyRequest().authenticated();
            })
        .addFilterBefore(new BearerFilter(callers, problems), AnonymousAuthenticationFilter.class)
        .headers(AbstractHttpConfigurer::disable)
        .addFilterAt(new SecurityHeaders(), HeaderWriterFilter.class)
        .exceptionHandling(
            errors ->
                errors
                    .authenticationEntryPoint(
                        (request, response, e) ->
                            problems.resolveException(
                                request, response, null, callers.refusal(request)))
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

  /** Tomcat forwards here to word an error that it found itself. The page holds no data. */
  private static boolean isErrorPage(HttpServletRequest request) {
    return request.getDispatcherType() == DispatcherType.ERROR
        && request.getServletPath().equals("/error");
  }

  private static ApiException forbidden(HttpServletRequest request) {
    return ApiException.forbidden(
        "Cannot read "
            + request.getRequestURI()
            + ": it needs the role viewer and the scope * (everything), on every engine");
  }
}
