package dev.tarn.jobs;

/** A checked request for a job. */
public record Submission(Work work, JobOptions options) {}
