package dev.tarn.api;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Limit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses query parameters that are too long, or hold a NUL, which Postgres cannot compare. */
@Component
class ParameterGuard implements WebMvcConfigurer, HandlerInterceptor {
  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    Faults faults = new Faults();
    for (String parameter : requireNonNullElse(request.getQueryString(), "").split("&", -1)) {
      String[] parts = parameter.split("=", 2);
      if (parameter.contains("%00")) {
        faults.add(parts[0], "must not hold a NUL");
      }
      // An escape counts once. Not decoded, which would refuse a stray % that no route reads.
      faults.parse(parts[0], parts[parts.length - 1].replaceAll("%..", "%"), Limit.PATH::check);
    }
    faults.throwIfAny();
    return true;
  }
}
