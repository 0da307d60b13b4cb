import { path } from '../address.js';
import { get, post } from '../api.js';
import { may } from '../caller.js';
import { badge, button, card, facts, h, heading, link, muted, note, row, stack, tone } from '../ui/dom.js';
import { count, took, when } from '../ui/format.js';
import { live } from '../ui/live.js';
import { table } from '../ui/table.js';
import { jobLink, outcome, startJob, subject, typeName } from './names.js';
import { resultsCard } from './results.js';

const LOG_PAGE = 1000;

export async function jobPage(id) {
  const route = path`jobs/${id}`;
  let job;
  const load = async () => {
    job = await get(route);
    const undone = ['FAILED', 'CANCELLED'].includes(job.state);
    return { ...job, rerun: undone && may.operate() && await get(`${route}/can-rerun`) };
  };
  const summary = await live(load, (seen) => overview(seen, route, () => summary.reload()), (seen) => seen.finishedAt);
  return [summary, await resultsCard(`${route}/results`, () => job), card('Log', await log(route))];
}

function overview(job, route, reload) {
  const { done, total } = job.progress;
  const settings = (map) => Object.entries(map).map(([name, value]) => h('div', {}, `${name}=${value}`));
  return [
    heading(typeName(job.type), subject(job, 3),
      !job.finishedAt && may.operate() && button('Cancel', () => post(`${route}/cancel`).then(reload)),
      job.rerun.allowed && button('Retry what is left', () => startJob(`${route}/rerun`), 'primary')),
    job.error && note('bad', job.error.message),
    job.rerun.reason && note('idle', job.rerun.reason),
    job.warnings.map((warning) => note('warn', warning)),
    card(null, stack(
      h('div.row.spread', { id: 'state' },
        row(badge(job.state), muted(outcome(job.progress))),
        total !== null && muted(`${count(done)} of ${count(total)}`)),
      h(`progress.${tone(job.state)}`, { max: total || 1, value: job.state === 'SUCCEEDED' ? total || 1 : done, ariaLabel: 'Progress' }),
      facts({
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
      }))),
    job.attempts.length > 0 && card('Attempts', table(job.attempts, [
      ['Attempt', (attempt) => `${attempt.number} of ${Math.max(job.maxAttempts, job.attempts.at(-1).number)}`],
      ['State', (attempt) => badge(attempt.state)],
      ['Spark application', (attempt) => attempt.sparkApplicationId],
      job.attempts.some((attempt) => attempt.clusterStatus)
        && ['On the cluster', (attempt) => [attempt.clusterId, attempt.clusterStatus?.split('\n')[0]].filter(Boolean).join(': '), { kind: 'prose' }],
      ['Started', (attempt) => when(attempt.startedAt)],
      ['Took', took, { kind: 'number' }],
      ['Error', (attempt) => attempt.error?.message, { kind: 'prose' }],
    ])),
  ];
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

/** Lines are appended, so that the reader's place and selection stay. */
async function log(route) {
  const lines = h('pre.log', { tabIndex: 0 });
  let offset = 0;
  const readOn = async () => {
    let page;
    do {
      page = await get(`${route}/logs`, { offset, limit: LOG_PAGE });
      const atEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 4;
      lines.append(page.items.map((line) => `${line.replace(/\[job \S+] /, '')}\n`).join(''));
      lines.normalize();
      if (atEnd) lines.scrollTop = lines.scrollHeight;
      offset = page.next;
    } while (page.items.length === LOG_PAGE);
    return page.complete;
  };
  return live(readOn, () => lines, (ended) => ended);
}
