// The first page: what is failing, stale or blocked, how far followed tables lag, and what is running.

import { withQuery } from './address.js';
import { get } from './api.js';
import { LAG_COLUMN } from './conversions/following.js';
import { shortTarget } from './conversions/names.js';
import { convertButton, pairLink } from './conversions/pairs.js';
import { UNWELL, healthColumns } from './health.js';
import { JOB_COLUMNS, RUNNING } from './jobs/jobs.js';
import { jobLink } from './jobs/names.js';
import { jobOfSchedule, scheduleLink } from './schedules/schedules.js';
import { jobOfStore, storeLink } from './stores/stores.js';
import { card, h, heading, link, muted, note, row, stack } from './ui/dom.js';
import { count, counted, when } from './ui/format.js';
import { live } from './ui/live.js';
import { table } from './ui/table.js';
import { BLOCKED_COLUMNS } from './upkeep/results.js';

const SHOWN = 10;
const LAGGING = 5;
const PENDING = { health: 'PENDING', sort: 'health', limit: 1 };

const pairName = (pair) => [pairLink(pair), muted(`to ${shortTarget(pair)}`)];

const KINDS = [
  { noun: 'table', title: 'Tables', path: 'conversions/tables', page: 'conversions', name: pairName, lag: LAG_COLUMN, job: (pair) => pair.lastJobId },
  { noun: 'schedule', title: 'Schedules', path: 'schedules', page: 'schedules', name: scheduleLink, job: jobOfSchedule },
  { noun: 'store', title: 'Stores', path: 'oms/stores', page: 'stores', name: storeLink, job: jobOfStore },
];

async function unwell({ path, job }) {
  const { items, total } = await get(path, { health: UNWELL, sort: '-health', limit: SHOWN });
  return { total, items: await Promise.all(items.map(async (item) => ({ ...item, jobId: await job(item) }))) };
}

export async function statusPage() {
  const load = () => Promise.all([
    get('jobs', { state: RUNNING, limit: SHOWN }),
    get('jobs', { state: 'QUEUED', limit: 1 }),
    get('conversions/tables', PENDING),
    get('oms/stores', PENDING),
    get('erasures/blocked', { limit: SHOWN }),
    get('conversions/tables', { sort: '-lagSeconds', limit: LAGGING }),
    ...KINDS.map(unwell),
  ]);
  const draw = ([running, queued, newPairs, newStores, blocked, lagging, ...found]) => {
    const wrong = KINDS.map((kind, index) => ({ ...kind, ...found[index] })).filter(({ total }) => total > 0);
    return [
      verdict(wrong, blocked),
      pendingNote(newPairs, 'table', 'conversions'),
      pendingNote(newStores, 'store', 'stores'),
      blocked.total > 0 && card('Blocked erasures', stack(
        table(blocked.items, BLOCKED_COLUMNS),
        blocked.next && link('erasures', `All ${count(blocked.total)} tables whose erasure is blocked`))),
      wrong.map(unwellCard),
      lagCard(lagging.items.filter(({ lagSeconds }) => lagSeconds != null)),
      runningCard(running, queued),
    ];
  };
  const content = await live(load, draw);
  return [heading('Status', 'What needs you, how fresh the followed tables are, and what is running.', convertButton()), content];
}

function verdict(wrong, blocked) {
  const erasures = blocked.total > 0 && note('bad', `Not erased, because something is in the way: ${counted(blocked.total, 'table')}.`);
  if (!wrong.length) return erasures || note('good', 'No table, schedule or store is failing or stale.');
  const failing = wrong.some(({ items }) => items[0].health === 'FAILING');
  return [note(failing ? 'bad' : 'warn', `Failing or stale: ${wrong.map(({ total, noun }) => counted(total, noun)).join(', ')}.`), erasures];
}

const pendingNote = ({ total }, noun, page) =>
  total > 0 && note('idle', ['No good run yet: ', link(withQuery(page, { health: 'PENDING' }), counted(total, noun)), '.']);

function unwellCard({ title, noun, page, name, lag, items, total }) {
  return card(title, h('div.stack.unwell', {},
    table(items, [['Name', name], ...healthColumns(), lag, ['Job', (item) => jobLink(item.jobId)]]),
    total > items.length && link(withQuery(page, { health: UNWELL }), `All ${count(total)} ${noun}s that are failing or stale`)));
}

const lagCard = (pairs) => pairs.length > 0 && card('Followed tables, the furthest behind first', stack(
  table(pairs, [['Name', pairName], LAG_COLUMN, ['Checked', (pair) => when(pair.checkedAt)], ['Last good sync', (pair) => when(pair.lastSyncedAt)]]),
  pairs.length === LAGGING && link(withQuery('conversions', { sort: '-lagSeconds' }), 'The lag of every table')));

function runningCard(running, queued) {
  const jobs = (state, label) => link(withQuery('jobs', { state }), label);
  return card('Running jobs', stack(
    running.items.length ? table(running.items, JOB_COLUMNS) : muted('No job is running.'),
    row(running.next && jobs(RUNNING, 'All running jobs'), queued.items.length > 0 && jobs('QUEUED', 'Jobs that are waiting'))));
}
