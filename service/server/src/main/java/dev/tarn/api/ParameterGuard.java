package dev.tarn.api;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.input.InvalidInputException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses query parameters that hold a NUL, which Postgres cannot compare. */
@Component
class ParameterGuard implements WebMvcConfigurer, HandlerInterceptor {
  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    // Not getParameterMap(): that would consume a body which curl labelled as a form.
    for (String parameter : requireNonNullElse(request.getQueryString(), "").split("&", -1)) {
      if (parameter.contains("%00")) {
        throw new InvalidInputException(parameter.split("=", 2)[0], "must not hold a NUL");
      }
    }
    return true;
  }
}
