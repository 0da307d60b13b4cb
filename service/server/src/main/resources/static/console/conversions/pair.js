import { go, path, query, withQuery } from '../address.js';
import { get, remove } from '../api.js';
import { may } from '../caller.js';
import { healthNote } from '../health.js';
import { jobLink, startJob } from '../jobs/names.js';
import { chart } from '../ui/chart.js';
import { badge, button, card, confirming, facts, h, heading, linkButton, muted, note, row, words } from '../ui/dom.js';
import { bytes, duration, when } from '../ui/format.js';
import { list } from '../ui/list.js';
import { live } from '../ui/live.js';
import { said } from '../ui/table.js';
import { plainly } from '../ui/wording.js';
import { dropQuestion, leftoversQuestion } from './drop.js';
import { lag, lagMillis } from './following.js';
import { source, syncOf, tablesOf, target } from './names.js';
import { SYNC_COLUMNS } from './sync-columns.js';

const KEPT_SYNCS = 200;

/** The page of the pair that the address names by its tables, as a job's results do. */
export async function findPairPage() {
  const { cowTable, ...named } = query();
  const { items } = await get('conversions/tables', named);
  const pair = items.find((found) => target(found) === cowTable);
  if (!pair) throw new Error(`${source(named)} has no such pair now. It was dropped or forgotten, or its source was never found.`);
  history.replaceState(null, '', `#/conversions/${pair.id}`);
  return pairPage(pair.id);
}

export async function pairPage(id) {
  const route = path`conversions/tables/${id}`;
  return [
    await live(() => get(route), (pair) => summary(pair, route)),
    await live(() => get(`${route}/syncs`, { limit: KEPT_SYNCS }), ({ items }) => [lastNote(items), charts(items)]),
    card('History', await list({
      path: `${route}/syncs`,
      size: 25,
      columns: [
        ['When', (sync) => when(sync.startedAt)],
        ['Status', (sync) => badge(sync.status)],
        ...SYNC_COLUMNS,
        ['Job', (sync) => jobLink(sync.jobId)],
        said('Note', 'message'),
      ],
      none: muted('No sync is recorded yet.'),
    })),
  ];
}

function summary(pair, route) {
  return [
    heading(source(pair), `Converted to ${target(pair)}`, actions(pair, route)),
    healthNote(pair, pair.lastJobId),
    pair.leftovers.length > 0 && leftovers(pair),
    card(null, facts({
      Health: badge(pair.health),
      Lag: lag(pair),
      ...(pair.followed && { Checked: when(pair.checkedAt) ?? 'never', 'Minimum interval': pair.minInterval }),
      'Last good sync': when(pair.lastSyncedAt) ?? 'never',
      Freshness: pair.freshness ?? 'never stale',
      ...(pair.oldestPinAt && { 'Oldest pin': when(pair.oldestPinAt) }),
      Retained: bytes(pair.retainedBytes),
      Columns: columnsOf(pair),
      Branch: pair.branch ?? 'main',
      Tags: pair.tags.join(', ') || 'none',
      Method: words(pair.method),
      Deletes: words(pair.deletes),
      ...(pair.deletes !== 'REWRITE' && { 'Rewrite above': pair.rewriteAbove }),
      'Old snapshots kept': kept(pair),
      'Merges small files': pair.mergeSmallFiles ? 'yes' : 'no',
      ...(pair.primaryKey && { 'Primary key': pair.primaryKey.join(', ') || 'the identifier fields' }),
      Engine: pair.engine,
      'Source snapshot': pair.sourceSnapshotId && h('code', {}, pair.sourceSnapshotId),
    })),
    sourceActions(pair),
  ];
}

function columnsOf({ columns, excludeColumns }) {
  if (columns.length > 0) return `only ${columns.join(', ')}`;
  return excludeColumns.length > 0 ? `all but ${excludeColumns.join(', ')}` : 'all';
}

/** A failure's message shows with the pair's health. */
const lastNote = ([last]) => Boolean(last?.message) && last.status !== 'FAILED' && note('warn', `Last sync: ${plainly(last.message)}`);

function kept({ retain, retainCount }) {
  if (retain == null && retainCount == null) return '24h, within 10 times its size and 500 snapshots';
  return `${retain ?? '24h'}${retainCount == null ? '' : `, at most ${retainCount}`}`;
}

const leftovers = (pair) => card('Leftovers',
  muted('An earlier table of this name left these. It was renamed, or dropped without Tarn.'),
  h('ul', {}, pair.leftovers.map((item) => h('li', {}, item))),
  may.drop() && row(confirming('Delete the leftovers', leftoversQuestion(target(pair)),
    () => startJob('conversions/drop', { ...tablesOf(pair), onlyLeftovers: true }))));

function actions(pair, route) {
  const tables = tablesOf(pair);
  return may.operate() && [
    confirming('Forget',
      `Forget ${source(pair)} and its history? Both tables stay, and ${pair.followed ? 'the schedule that follows it' : 'the next sync'} brings the pair back.`,
      () => remove(route).then(() => go('conversions'))),
    may.drop() && confirming('Drop the CoW table', dropQuestion(target(pair), pair.followed), () => startJob('conversions/drop', tables)),
    pair.method !== 'MIRROR' && linkButton(`conversions/${pair.id}/edit?method=MIRROR`, 'Turn into a mirror'),
    linkButton(`conversions/${pair.id}/edit`, 'Edit'),
    linkButton(withQuery('schedules/new', tables), 'Schedule'),
    !pair.followed && linkButton(withQuery('jobs/new', { ...tables, trigger: 'COMMIT' }), 'Follow'),
    // Until it has a CoW table, only its job has all the options that were asked for.
    pair.lastSyncedAt
      ? button('Sync', () => startJob('conversions', syncOf(pair)), 'primary')
      : pair.lastJobId && linkButton(`jobs/${pair.lastJobId}`, 'Open its first sync', 'primary'),
  ];
}

function sourceActions(pair) {
  const { engine, catalog, schema, morTable: table } = tablesOf(pair);
  const named = { engine, catalog, schema, table };
  return may.keepUp(named) && row(
    linkButton(withQuery('new/upkeep', named), 'Upkeep of the source'),
    may.erase(named) && linkButton(withQuery('new/erasure', named), 'Erase deleted rows'));
}

function charts(history) {
  const seconds = (sync) => Date.parse(sync.startedAt) / 1000;
  const syncs = history.filter(({ status }) => ['SYNCED', 'UP_TO_DATE'].includes(status)).sort((a, b) => seconds(a) - seconds(b));
  const plot = (title, shown, value, format) =>
    shown.length > 0 && chart(title, shown.map(seconds), [{ label: title, values: shown.map(value) }], { format, shape: 'points' });
  return syncs.length > 0 && [
    plot('Lag before each sync', syncs.filter(({ lagSeconds }) => lagSeconds != null), lagMillis, duration),
    h('div.columns.three', {},
      plot('Sync time', syncs, (sync) => sync.durationMs, duration),
      plot('Bytes written', syncs, (sync) => sync.bytesWritten, bytes),
      plot('Retained bytes', syncs, (sync) => sync.retainedBytes, bytes)),
  ];
}
