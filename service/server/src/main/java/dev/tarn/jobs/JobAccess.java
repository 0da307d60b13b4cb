package dev.tarn.jobs;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job works on, and so which scopes are needed to see or submit it.
 *
 * @param worksOn the names that the job is listed with
 * @param subjects needed to see the job, and to submit it
 * @param paths needed only to submit it
 * @param changes the subjects in which it changes tables that Tarn did not make
 * @param findsTables whether its driver may find tables that the spec does not name
 */
public record JobAccess(
    List<String> worksOn,
    List<Scope> subjects,
    List<Scope> paths,
    List<Scope> changes,
    boolean findsTables) {
  /** For a job whose tables are not known. */
  public static final JobAccess EVERYTHING =
      new JobAccess(List.of(), List.of(Scope.EVERYTHING), List.of(), false);

  public JobAccess {
    worksOn = worksOn.stream().distinct().toList();
  }

  /** For a job that changes only what Tarn made. */
  public JobAccess(
      List<String> worksOn, List<Scope> subjects, List<Scope> paths, boolean findsTables) {
    this(worksOn, subjects, paths, List.of(), findsTables);
  }

  /** The scopes that its submitter needs, with these others. */
  Scopes all(List<Scope> others) {
    return Scopes.needed(
        Stream.of(subjects, paths, others).flatMap(List::stream).toList(), changes);
  }

  /**
   * The keys of the scopes that a reader needs. A job that finds tables by itself may show anything
   * in its submitter's scopes.
   */
  public List<String> needs(Scopes submitter) {
    return Stream.concat(subjects.stream(), findsTables ? submitter.held().stream() : Stream.of())
        .distinct()
        .map(Scope::key)
        .toList();
  }

  /**
   * What a reader needs, from stored {@link #needs} and the engine. Until they are known, that is
   * everything.
   */
  public static List<Scope> scopes(@Nullable List<String> needs, @Nullable String engine) {
    return Stream.concat(
            needs == null ? EVERYTHING.subjects.stream() : needs.stream().map(Scope::ofKey),
            Stream.of(engine == null ? Scope.ANY_ENGINE : Scope.ofEngine(engine)))
        .toList();
  }

  /** The index terms by which lists find a job with these needs. */
  static String[] terms(List<String> needs) {
    return needs.stream()
        .map(Scope::ofKey)
        .flatMap(scope -> scope.terms().stream())
        .distinct()
        .toArray(String[]::new);
  }
}
