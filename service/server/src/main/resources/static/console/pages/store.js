import { get, path, post } from '../api.js';
import { badge, button, card, columns, empty, facts, h, heading, link, table } from '../dom.js';
import { bytes, compact, count, when } from '../format.js';
import { paged } from '../live.js';
import { ask, byPeriod, charts, healthCard, tableLink } from './insights.js';

const DECLARE = 'bin/tarn oms refresh main --base-location s3a://ops/oms --source "s3a://lake/sales.db/**"';

export async function storesPage() {
  const { items } = await get('oms/stores');
  return [
    heading('Stores', 'Operational metrics stores, which follow the logs of Delta tables.'),
    card(null, items.length
      ? table(items, [
        ['Store', (store) => link(path`stores/${store.name}`, store.name)],
        ['Location', (store) => `${store.baseLocation}/${store.dbName}`, 'prose'],
        ['Sources', (store) => count(store.sources.length), 'number'],
        ['Engine', (store) => store.engine],
        ['Declared', (store) => when(store.updatedAt)],
      ])
      : empty('No store yet', 'Declare one over your Delta tables, and its charts show here.', h('pre', {}, DECLARE))),
  ];
}

export async function storePage(name) {
  const route = path`oms/stores/${name}`;
  const [store, health] = await Promise.all([get(route), ask(name, 'health', { limit: 10 })]);
  const place = `${store.baseLocation}/${store.dbName}`;
  const refresh = () => button('Refresh', async () => {
    location.hash = `#/jobs/${(await post(`${route}/refresh`)).id}`;
  }, 'primary');
  const tables = await paged((cursor) => get(`${route}/tables`, { cursor, limit: 25 }), (items) => table(items, [
    ['Table', (item) => [tableLink(name, item), item.error && [' ', badge(item.errorCode === 'TABLE_GONE' ? 'DROPPED' : 'FAILED')]]],
    ['Version', (item) => count(item.version), 'number'],
    ['Size', (item) => bytes(item.totalBytes), 'number'],
    ['Files', (item) => count(item.numFiles), 'number'],
    ['Rows', (item) => count(item.numRows), 'number'],
    ['Last commit', (item) => when(item.lastCommitAt), 'number'],
  ]));
  if (health.tablesChecked === 0) {
    const advice = empty('No commits yet', 'A refresh reads the logs of the store’s sources.', refresh());
    return [heading(name, place), card(null, advice), card('Tables', tables)];
  }
  const [chooser, period] = await byPeriod((query, times) => overview(name, health, query, times));
  return [heading(name, place, chooser, refresh()), period, card('Tables', tables)];
}

async function overview(store, health, query, times) {
  const [activity, growth, writers] = await Promise.all([
    ask(store, 'activity', { ...query, limit: 5 }),
    ask(store, 'growth', { ...query, limit: 5 }),
    ask(store, 'writers', { from: query.from, limit: 5 }),
  ]);
  const now = growth.total.at(-1);
  const ranking = (title, items, first) => card(title, items.length
    ? table(items, [
      first,
      ['Commits', (item) => count(item.commits), 'number'],
      ['Rows written', (item) => compact(item.rowsWritten), 'number'],
      ['Bytes', (item) => bytes(item.bytesWritten), 'number'],
    ])
    : h('div.muted', {}, 'No commit in this period. Choose a longer one.'));
  return [
    card(null, facts({
      Tables: count(health.tablesChecked),
      Size: bytes(now?.totalBytes),
      Files: count(now?.numFiles),
      'Commits in the period': count(activity.periods.reduce((sum, { commits }) => sum + commits, 0)),
      'Need attention': count(health.tablesWithFindings),
    }, 'large')),
    charts(times, activity, growth.databases.map(({ database, points }) => ({ label: database, points }))),
    healthCard(store, health),
    columns(
      ranking('Busiest tables', activity.tables, ['Table', (item) => tableLink(store, item)]),
      ranking('Operations', activity.operations, ['Operation', (item) => item.operation ?? 'not recorded']),
      ranking('Users', writers.users, ['User', (item) => item.name ?? 'not recorded']),
      ranking('Engines', writers.engines, ['Engine', (item) => item.name ?? 'not recorded'])),
  ];
}
