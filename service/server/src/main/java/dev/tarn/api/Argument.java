package dev.tarn.api;

import dev.tarn.contract.input.Faults;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/** Lets handlers take an argument of a type that is made from the request. */
public final class Argument<T> implements HandlerMethodArgumentResolver {
  private static final String FAULTS = Faults.class.getName();

  private final Class<T> type;
  private final Function<NativeWebRequest, T> maker;

  public Argument(Class<T> type, Function<NativeWebRequest, T> maker) {
    this.type = type;
    this.maker = maker;
    SpringDocUtils.getConfig().addRequestWrapperToIgnore(type);
  }

  /** The faults of this thread's request. */
  public static Faults faults() {
    RequestAttributes request = RequestContextHolder.currentRequestAttributes();
    if (request.getAttribute(FAULTS, RequestAttributes.SCOPE_REQUEST) instanceof Faults faults) {
      return faults;
    }
    Faults faults = new Faults();
    request.setAttribute(FAULTS, faults, RequestAttributes.SCOPE_REQUEST);
    return faults;
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.getParameterType() == type;
  }

  @Override
  public T resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest request,
      @Nullable WebDataBinderFactory binders) {
    return maker.apply(request);
  }
}
