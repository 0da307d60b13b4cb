package dev.tarn.database;

import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import org.slf4j.Logger;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.TransactionSystemException;

/** Tells a Postgres that is away from any other failure. */
public final class Outage {
  private Outage() {}

  public static boolean caused(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CannotCreateTransactionException
          || cause instanceof DataAccessResourceFailureException
          || cause instanceof TransactionSystemException
          || cause instanceof SQLTransientConnectionException
          || cause instanceof SQLRecoverableException
          || (cause instanceof SQLException sql && isUnavailable(sql))) {
        return true;
      }
    }
    return false;
  }

  // Class 08 is a connection fault, 53 a lack of disk, memory or connections, and 57P a server that
  // is stopping or starting. The pool's "Connection is closed" has no state.
  private static boolean isUnavailable(SQLException e) {
    String state = e.getSQLState();
    return state == null
        ? "Connection is closed".equals(e.getMessage())
        : state.startsWith("08") || state.startsWith("53") || state.startsWith("57P");
  }

  /**
   * Logs a background task's failure: one line for an outage, the stack trace for anything else.
   */
  public static void log(Logger log, Throwable failure) {
    if (caused(failure)) {
      log.warn("Postgres is unreachable: {}", failure.getMessage());
    } else {
      log.error("A background task failed", failure);
    }
  }
}
