package dev.tarn.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.contract.input.Binder;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.LenientJson;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractHttpMessageConverter;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/**
 * Binds each {@code @RequestBody} record leniently. What is wrong with its fields is left in the
 * request's {@link Faults}, which the handler takes as an argument, adds to, and throws.
 */
@ControllerAdvice
class Bodies extends RequestBodyAdviceAdapter implements WebMvcConfigurer {

  @Override
  public void configureMessageConverters(HttpMessageConverters.ServerBuilder converters) {
    converters.addCustomConverter(new Reader());
  }

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(new Argument<>(Faults.class, request -> Argument.faults()));
  }

  @Override
  public boolean supports(
      MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
    return parameter.getParameterType().isRecord();
  }

  @Override
  public Object handleEmptyBody(
      @Nullable Object body,
      HttpInputMessage message,
      MethodParameter parameter,
      Type type,
      Class<? extends HttpMessageConverter<?>> converter) {
    if (requireNonNull(parameter.getParameterAnnotation(RequestBody.class)).required()) {
      throw new InvalidInputException("body", "is empty; expected a JSON object");
    }
    return Binder.bind(
        Map.of(), parameter.getParameterType().asSubclass(Record.class), Argument.faults());
  }

  private static final class Reader extends AbstractHttpMessageConverter<Record> {
    Reader() {
      super(MediaType.APPLICATION_JSON);
    }

    @Override
    protected boolean supports(Class<?> type) {
      return type.isRecord();
    }

    @Override
    protected Record readInternal(Class<? extends Record> type, HttpInputMessage message)
        throws IOException {
      byte[] body = message.getBody().readAllBytes();
      return Binder.bind(
          new String(body, UTF_8).isBlank() ? Map.of() : LenientJson.readObject(body, "body"),
          type,
          Argument.faults());
    }

    @Override
    protected boolean canWrite(@Nullable MediaType type) {
      return false;
    }

    @Override
    protected void writeInternal(Record body, HttpOutputMessage message) {
      throw new UnsupportedOperationException("Cannot write with the reader of request bodies");
    }
  }
}
