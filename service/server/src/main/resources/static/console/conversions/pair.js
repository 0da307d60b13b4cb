import { go, path, withQuery } from '../address.js';
import { get, remove } from '../api.js';
import { may } from '../caller.js';
import { healthNote } from '../health.js';
import { jobLink, startJob } from '../jobs/names.js';
import { chart } from '../ui/chart.js';
import { badge, card, confirming, facts, h, heading, linkButton, muted, words } from '../ui/dom.js';
import { bytes, duration, when } from '../ui/format.js';
import { list } from '../ui/list.js';
import { live } from '../ui/live.js';
import { dropQuestion } from './drop.js';
import { quoted, source, target } from './names.js';
import { SYNC_COLUMNS } from './sync-columns.js';

const KEPT_SYNCS = 200;

export async function pairPage(id) {
  const route = path`conversions/tables/${id}`;
  return [
    await live(() => get(route), (pair) => summary(pair, route)),
    await live(() => get(`${route}/syncs`, { limit: KEPT_SYNCS }), ({ items }) => charts(items)),
    card('History', await list({
      path: `${route}/syncs`,
      size: 25,
      columns: [
        ['When', (sync) => when(sync.startedAt)],
        ['Status', (sync) => badge(sync.status)],
        ...SYNC_COLUMNS,
        ['Job', (sync) => jobLink(sync.jobId)],
        ['Note', (sync) => sync.message, { kind: 'prose' }],
      ],
      none: muted('No sync is recorded yet.'),
    })),
  ];
}

function summary(pair, route) {
  return [
    heading(source(pair), `Converted to ${target(pair)}`, actions(pair, route)),
    healthNote(pair, pair.lastJobId),
    card(null, facts({
      Health: badge(pair.health),
      'Last good sync': when(pair.lastSyncedAt) ?? 'never',
      Freshness: pair.freshness ?? 'never stale',
      'Oldest pin': when(pair.oldestPinAt),
      Retained: bytes(pair.retainedBytes),
      Method: words(pair.method),
      Deletes: words(pair.deletes),
      Engine: pair.engine,
      'Source snapshot': pair.sourceSnapshotId && h('code', {}, pair.sourceSnapshotId),
    })),
  ];
}

function actions(pair, route) {
  const tables = {
    engine: pair.engine,
    catalog: quoted(pair.catalog),
    schema: pair.schema,
    morTable: quoted(pair.morTable),
    cowCatalog: pair.cowCatalog === pair.catalog ? undefined : quoted(pair.cowCatalog),
    cowSchema: pair.cowSchema === pair.schema ? undefined : pair.cowSchema,
    cowTable: quoted(pair.cowTable),
  };
  const filledIn = (page) => withQuery(page, { ...tables, method: pair.method });
  return may.operate() && [
    confirming('Forget', `Forget ${source(pair)} and its history? Both tables stay, and the next sync brings the pair back.`,
      () => remove(route).then(() => go('conversions'))),
    may.drop() && confirming('Drop the CoW table', dropQuestion(target(pair)), () => startJob('conversions/drop', tables)),
    linkButton(filledIn('schedules/new'), 'Schedule'),
    linkButton(filledIn('jobs/new'), 'Sync', 'primary'),
  ];
}

function charts(history) {
  const seconds = (sync) => Date.parse(sync.startedAt) / 1000;
  const syncs = history.filter(({ status }) => ['SYNCED', 'UP_TO_DATE'].includes(status)).sort((a, b) => seconds(a) - seconds(b));
  const plot = (title, field, format) =>
    chart(title, syncs.map(seconds), [{ label: title, values: syncs.map((sync) => sync[field]) }], { format, shape: 'points' });
  return syncs.length > 0 && h('div.columns.three', {},
    plot('Sync time', 'durationMs', duration), plot('Bytes written', 'bytesWritten', bytes), plot('Retained bytes', 'retainedBytes', bytes));
}
