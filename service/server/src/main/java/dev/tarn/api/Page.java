package dev.tarn.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A part of a list. */
public record Page<T>(
    List<T> items,
    @Schema(description = "The cursor of the next part; null at the end.") @Nullable String next,
    @Schema(description = "How many items all parts have. Only lists that have a sort give it.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Long total) {

  public static <T> Page<T> whole(List<T> items) {
    return new Page<>(items, null, null);
  }

  public <R> Page<R> map(Function<T, R> mapper) {
    return new Page<>(items.stream().map(mapper).toList(), next, total);
  }
}
