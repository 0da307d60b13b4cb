package dev.tarn.contract.watch;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tarn.contract.conversion.PairOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code branch} and {@code tags}, which decide what a source's version covers.
 *
 * @param branch null for main
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Refs(@Nullable String branch, List<String> tags) {
  public static final Refs MAIN = new Refs(null, List.of());

  public Refs {
    branch = "main".equals(branch) ? null : branch;
    tags = List.copyOf(requireNonNullElse(tags, List.of()));
  }

  /** Those of a new pair with these options. */
  public static Refs of(PairOptions options) {
    return new Refs(options.branch(), options.tags());
  }
}
