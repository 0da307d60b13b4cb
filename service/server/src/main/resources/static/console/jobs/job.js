// A job's page: how it stands, then its results, then its details and its log.

import { path } from '../address.js';
import { get, post } from '../api.js';
import { may } from '../caller.js';
import { badge, button, card, confirming, fill, h, heading, muted, note, row, stack, tone } from '../ui/dom.js';
import { more } from '../ui/fields.js';
import { count } from '../ui/format.js';
import { live } from '../ui/live.js';
import { plainly } from '../ui/wording.js';
import { details } from './details.js';
import { jobLink, outcome, startJob, subject, typeName } from './names.js';
import { errorBeyondResults, resultsCard } from './results.js';

const LOG_PAGE = 1000;

export async function jobPage(id) {
  const route = path`jobs/${id}`;
  let job;
  const load = async () => {
    job = await get(route);
    const undone = ['FAILED', 'CANCELLED'].includes(job.state);
    return { ...job, rerun: undone && may.operate() && await get(`${route}/can-rerun`), failure: await errorBeyondResults(job) };
  };
  const below = stack();
  const draw = (seen) => {
    fill(below, details(seen, route));
    return overview(seen, route, () => summary.reload());
  };
  const summary = await live(load, draw, (seen) => seen.finishedAt);
  const lines = Object.assign(more('Log', await log(route)), { open: !job.finishedAt });
  return [summary, await resultsCard(`${route}/results`, () => job), below, card(null, lines)];
}

/** The jobs that an admin can have destroy something. A retry destroys it as of now. */
const DESTROYS = {
  ERASURE: 'Unless it was a dry run, it destroys the history that its tables have gained since, too.',
  UPKEEP: 'If it expires snapshots, those that are old enough by now are destroyed.',
  OMS_UPKEEP: 'If it vacuums, the removed files that are old enough by now are deleted.',
  OMS_FORGET: 'The commits that the store has gained since are forgotten too.',
};

function retryButton({ type, retriedBy }, route) {
  const retry = () => startJob(`${route}/rerun`);
  return may.administer() && DESTROYS[type]
    ? confirming('Retry what is left', `Run this job again? ${DESTROYS[type]}`, retry)
    : button('Retry what is left', retry, !retriedBy && 'primary');
}

function overview(job, route, reload) {
  const { done, total } = job.progress;
  const { waitingFor, retriedBy, rerun } = job;
  return [
    heading(typeName(job.type), subject(job, 3),
      !job.finishedAt && may.operate() && button('Cancel', () => post(`${route}/cancel`).then(reload)),
      rerun.allowed && retryButton(job, route)),
    card(null, stack(
      h('div.row.spread', { id: 'state' },
        row(badge(job.state), muted(outcome(job.progress))),
        total !== null && muted(`${count(done)} of ${count(total)}`)),
      h(`progress.${tone(job.state)}`, { max: total || 1, value: job.state === 'SUCCEEDED' ? total || 1 : done, ariaLabel: 'Progress' }))),
    waitingFor && note('idle', [waitingFor.message, waitingFor.jobId && [' · Job ', jobLink(waitingFor.jobId)]]),
    job.failure && note('bad', plainly(job.failure)),
    retriedBy && note('idle', ['It was retried as job ', jobLink(retriedBy), '.']),
    rerun.reason && note('idle', plainly(rerun.reason)),
    job.warnings.map((warning) => note('warn', plainly(warning))),
  ];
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
