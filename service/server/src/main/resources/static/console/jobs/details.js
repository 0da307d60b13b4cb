// What few readers of a job need: its id, its options and its attempts.

import { get } from '../api.js';
import { badge, button, card, facts, h, link } from '../ui/dom.js';
import { count, took, when } from '../ui/format.js';
import { table } from '../ui/table.js';
import { plainly } from '../ui/wording.js';
import { jobLink } from './names.js';

const settings = (map) => Object.entries(map).map(([name, value]) => h('div', {}, `${name}=${value}`));

export const details = (job, route) => [
  card('Details', facts({
    Job: h('code', {}, job.id),
    Engine: job.engine,
    'Submitted by': job.scheduleId ? link(`schedules/${job.scheduleId}`, job.submittedBy) : job.submittedBy,
    Submitted: when(job.createdAt),
    Took: took(job),
    ...(job.nextAttemptAt && { 'Next attempt': when(job.nextAttemptAt) }),
    ...(job.cancelledBy && { 'Cancelled by': job.cancelledBy }),
    ...(job.rerunOf && { 'Retry of': jobLink(job.rerunOf) }),
    ...(settings(job.labels).length > 0 && { Labels: settings(job.labels) }),
    ...(settings(job.conf).length > 0 && { 'Spark settings': settings(job.conf) }),
    ...(job.finishedAt && { Webhook: webhook(route) }),
  })),
  job.attempts.length > 0 && card('Attempts', attempts(job)),
];

function attempts(job) {
  // The job's own error stands at the top of the page.
  const otherError = ({ error }) => (error?.message === job.error?.message ? null : plainly(error?.message));
  return table(job.attempts, [
    ['Attempt', (attempt) => `${attempt.number} of ${Math.max(job.maxAttempts, job.attempts.at(-1).number)}`],
    ['State', (attempt) => badge(attempt.state)],
    ['Spark application', (attempt) => attempt.sparkApplicationId],
    job.attempts.some((attempt) => attempt.clusterStatus)
      && ['On the cluster', (attempt) => [attempt.clusterId, attempt.clusterStatus?.split('\n')[0]].filter(Boolean).join(': '), { kind: 'prose' }],
    ['Started', (attempt) => when(attempt.startedAt)],
    ['Took', took, { kind: 'number' }],
    job.attempts.some(otherError) && ['Error', otherError, { kind: 'prose' }],
  ]);
}

/** A job does not say whether it has a webhook, so this asks only on request. */
function webhook(route) {
  const show = button('Show', async () => {
    const call = await get(`${route}/webhook`).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
    if (!call) show.replaceWith('None');
    else if (call.deliveredAt) show.replaceWith('Delivered ', when(call.deliveredAt));
    else show.replaceWith(`Not delivered after ${count(call.attempts)} tries. ${call.lastError ?? ''}`);
  }, 'plain');
  return show;
}
