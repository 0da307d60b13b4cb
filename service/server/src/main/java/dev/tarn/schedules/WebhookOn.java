package dev.tarn.schedules;

/** When the webhook of a schedule's job is called. */
enum WebhookOn {
  JOB_END,
  HEALTH_CHANGE
}
