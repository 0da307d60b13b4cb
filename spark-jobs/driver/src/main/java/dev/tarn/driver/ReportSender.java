package dev.tarn.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.DriverProtocol.Report;
import java.util.List;

/** Numbers an attempt's reports, and splits them until the service and any proxy take them. */
final class ReportSender {
  /** Half of what nginx lets through by default. */
  static final int FIRST_LIMIT = 512 * 1024;

  /** An item travels as one JSON string, and Jackson reads none over 20 million characters. */
  private static final int LARGEST_ITEM = DriverProtocol.MAX_REPORT_BYTES / 2;

  private final ServiceClient service;
  private int limit = FIRST_LIMIT;
  private long sent;

  ReportSender(ServiceClient service) {
    this.service = service;
  }

  /** Returns false if the attempt is over, so that the driver must stop. */
  boolean send(Report report) throws ServiceClient.Dismissed {
    int items = report.log().size() + report.warnings().size() + report.results().size();
    String body = Json.tree(part(report, 0, items, true)).toString();
    int bytes = body.getBytes(UTF_8).length;
    if (bytes > limit && items > 1) {
      return send(part(report, 0, items / 2, false)) && send(part(report, items / 2, items, true));
    }
    if (bytes > LARGEST_ITEM && items == 1) {
      return send(Oversized.shorten(report));
    }
    try {
      boolean stop = service.report(body).stop();
      sent++;
      return !stop;
    } catch (ServiceClient.Dismissed e) {
      if (!e.isForSize() || items == 0) {
        throw e;
      }
      limit = Math.min(limit, bytes / 2);
      return send(items == 1 ? Oversized.shorten(report) : report);
    }
  }

  /** A range of the report's lines, warnings and results, counted as one list. */
  private Report part(Report report, int from, int to, boolean last) {
    int warnings = report.log().size();
    int results = warnings + report.warnings().size();
    return new Report(
        report.jobId(),
        report.attempt(),
        sent + 1,
        report.sparkApplicationId(),
        report.total(),
        range(report.results(), from - results, to - results),
        range(report.warnings(), from - warnings, to - warnings),
        range(report.log(), from, to),
        report.load(),
        last ? report.outcome() : null);
  }

  private static <T> List<T> range(List<T> items, int from, int to) {
    return items.stream().limit(Math.max(0, to)).skip(Math.max(0, from)).toList();
  }
}
