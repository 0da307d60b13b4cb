package dev.tarn.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.contract.driver.DriverProtocol;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what a job has to say into numbered reports. Only one thread takes the reports. */
final class AttemptReporter implements Reporter {
  private static final int PER_REPORT = 500;
  private static final int LOG_BACKLOG = 20_000;
  private static final int FEED_BACKLOG = 20_000;

  private final DriverProtocol.Assignment assignment;
  private final Redactor redactor;
  private final Queue<DriverProtocol.Result> results = new LinkedBlockingQueue<>();
  private final Queue<String> warnings = new LinkedBlockingQueue<>();
  private final Queue<String> log = new LinkedBlockingQueue<>(LOG_BACKLOG);
  private final AtomicReference<@Nullable Integer> total = new AtomicReference<>();
  private final Semaphore feedRoom = new Semaphore(FEED_BACKLOG);
  private volatile @Nullable String sparkApplicationId;
  private long number;

  AttemptReporter(DriverProtocol.Assignment assignment, Redactor redactor) {
    this.assignment = assignment;
    this.redactor = redactor;
  }

  @Override
  public void total(int expected) {
    total.set(expected);
  }

  @Override
  public void result(String key, String kind, Enum<?> status, Record body) {

    // As a digest, since names can be longer than an index entry.
    results.add(
        new DriverProtocol.Result(
            UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString(),
            kind,
            status.name(),
            redactor.json(body)));
  }

  @Override
  public void feed(Record item) {
    feedRoom.acquireUninterruptibly();
    results.add(new DriverProtocol.Result("", DriverProtocol.FEED, "", redactor.feed(item)));
  }

  @Override
  public void warn(String warning) {
    warnings.add(redactor.clean(warning));
  }

  /** While the service is away and the backlog is full, the oldest lines go. */
  void log(String line) {
    String clean = redactor.clean(line);
    while (!log.offer(clean)) {
      log.poll();
    }
  }

  void runningAs(String applicationId) {
    sparkApplicationId = applicationId;
  }

  boolean hasBacklog() {
    return !results.isEmpty() || !warnings.isEmpty() || log.size() > PER_REPORT;
  }

  /** The next report. It carries the outcome only once everything before it is on its way. */
  DriverProtocol.Report take(DriverProtocol.@Nullable Outcome outcome) {
    List<DriverProtocol.Result> taken = drain(results);
    feedRoom.release((int) taken.stream().filter(DriverProtocol.Result::forFeature).count());
    return new DriverProtocol.Report(
        assignment.jobId(),
        assignment.attempt(),
        ++number,
        sparkApplicationId,
        total.getAndSet(null),
        taken,
        drain(warnings),
        drain(log),
        hasBacklog() ? null : outcome);
  }

  private static <T> List<T> drain(Queue<T> queue) {
    return Stream.generate(queue::poll).takeWhile(Objects::nonNull).limit(PER_REPORT).toList();
  }
}
