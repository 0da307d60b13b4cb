package dev.tarn.security;

import dev.tarn.contract.driver.DriverProtocol;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Signs in a request's caller. Unlike Spring's own filter, it answers an outage with 503. */
final class BearerFilter extends OncePerRequestFilter {
  /** The authority for those of Spring's endpoints that know nothing of scopes. */
  static final String READS_EVERYTHING = "reads everything";

  private final Callers callers;
  private final HandlerExceptionResolver problems;

  BearerFilter(Callers callers, HandlerExceptionResolver problems) {
    this.callers = callers;
    this.problems = problems;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return isForDrivers(request);
  }

  /** The handler of a request with a body runs in an ASYNC dispatch, once the body has come. */
  @Override
  protected boolean shouldNotFilterAsyncDispatch() {
    return false;
  }

  static boolean isForDrivers(HttpServletRequest request) {
    return request.getServletPath().startsWith(DriverProtocol.BASE + "/");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    try {
      Bearer.token(request).flatMap(callers::holding).ifPresent(BearerFilter::signIn);
    } catch (RuntimeException e) {
      problems.resolveException(request, response, null, e);
      return;
    }
    chain.doFilter(request, response);
  }

  private static void signIn(Caller caller) {
    List<SimpleGrantedAuthority> authorities =
        caller.has(Role.VIEWER) && caller.scopes().unlimited()
            ? List.of(new SimpleGrantedAuthority(READS_EVERYTHING))
            : List.of();
    SecurityContextHolder.getContext()
        .setAuthentication(
            UsernamePasswordAuthenticationToken.authenticated(caller, null, authorities));
  }
}
