// How the results of an upkeep and of an erasure are shown.

import { tableName } from '../conversions/names.js';
import { jobLink } from '../jobs/names.js';
import { badge, h, muted, note, stack, words } from '../ui/dom.js';
import { bytes, count, duration, when } from '../ui/format.js';
import { figure, said } from '../ui/table.js';
import { plainly } from '../ui/wording.js';

const STATUS = ['Status', (result) => badge(result.status), { sort: 'status' }];
const NOTE = said('Note', 'message');

export function beforeAndAfter(title, name, format = count) {
  const change = ({ [`${name}Before`]: before, [`${name}After`]: after }) =>
    (after == null || after === before ? format(before) : `${format(before)} → ${format(after)}`);
  return [title, change, { kind: 'number' }];
}

export const UPKEEP_COLUMNS = [
  ['Table', tableName, { sort: 'name' }],
  STATUS,
  ['Rank', (result) => result.rank, { sort: 'rank' }],
  beforeAndAfter('Files', 'files'),
  beforeAndAfter('Delete files', 'deleteFiles'),
  beforeAndAfter('Size', 'bytes', bytes),
  figure('Written', 'bytesWritten', bytes),
  figure('Snapshots expired', 'snapshotsExpired'),
  figure('Took', 'durationMs', duration),
  NOTE,
];

export const ERASURE_COLUMNS = [
  ['Table', (result) => [tableName(result), result.source && muted(`CoW table of ${result.source}`)], { sort: 'name' }],
  STATUS,
  figure('Files rewritten', 'filesRewritten'),
  figure('Written', 'bytesWritten', bytes),
  ['Dropped columns', (result) => result.columns.join(', ') || null],
  figure('Snapshots expired', 'snapshotsExpired'),
  figure('Files deleted', 'filesDeleted'),
  ['Spared until', (result) => when(result.sparedUntil)],
  NOTE,
];

export const BLOCKED_COLUMNS = [
  ['Table', ({ table, source }) => [table, source && muted(`CoW table of ${source}`)]],
  ['In the way', ({ blockers }) => blockers.map(({ kind, name, reason }) => `${words(kind)} ${name}: ${plainly(reason)}`).join(' ') || 'Ask the admin who ran the erasure.', { kind: 'brief' }],
  ['Since', (blocked) => when(blocked.since)],
  ['Job', (blocked) => jobLink(blocked.jobId)],
];

/** Each blocker, and once what no table's verdict covers. */
export function erasureNotes(results) {
  const unseen = [...new Set(results.flatMap((result) => result.unseen))];
  return stack(
    results.flatMap((result) => result.blockers.map(({ kind, name, reason }) =>
      note('bad', [h('strong', {}, `${words(kind)} ${name}`), ` blocks ${tableName(result)}. ${plainly(reason)}`]))),
    results.some((result) => result.sparedUntil)
      && note('warn', 'The history that was kept still holds removed values. An erasure after the time under “Spared until” removes them.'),
    unseen.length > 0 && h('div', {}, h('h2', {}, 'What Tarn cannot see'), h('ul', {}, unseen.map((place) => h('li', {}, plainly(place))))));
}
