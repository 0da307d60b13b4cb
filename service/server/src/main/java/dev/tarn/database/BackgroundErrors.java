package dev.tarn.database;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.stereotype.Component;

/** Keeps an outage from filling the log with the stack traces of scheduled tasks. */
@Component
class BackgroundErrors implements ThreadPoolTaskSchedulerCustomizer {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundErrors.class);

  @Override
  public void customize(ThreadPoolTaskScheduler scheduler) {
    scheduler.setErrorHandler(failure -> Outage.log(LOG, failure));
  }
}
