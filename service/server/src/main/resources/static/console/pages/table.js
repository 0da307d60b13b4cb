import { get, path } from '../api.js';
import { card, empty, facts, heading, link, note, table } from '../dom.js';
import { bytes, count, when } from '../format.js';
import { paged } from '../live.js';
import { ask, byPeriod, charts, healthCard } from './insights.js';

export async function tablePage(store, puid) {
  const scope = { table: puid };
  const [state, { items: [layout] }, health] = await Promise.all([
    get(path`oms/stores/${store}/tables/${puid}`),
    ask(store, 'layout', scope),
    ask(store, 'health', scope),
  ]);
  const title = (...actions) => [
    heading(`${state.database}.${state.table}`, [link(path`stores/${store}`, store), ` · ${state.path}`], actions),
    state.error && note('bad', state.error),
  ];
  if (!layout) {
    return [title(), card(null, empty('No commits yet', 'Refresh the store to process this table’s log.'))];
  }
  const [chooser, period] = await byPeriod(async (query, times) => {
    const [activity, growth] = await Promise.all(['activity', 'growth'].map((question) => ask(store, question, { ...scope, ...query })));
    return charts(times, activity, [{ label: state.table, points: growth.total }]);
  });
  const history = await paged((cursor) => ask(store, 'audit', { ...scope, cursor, limit: 15 }), commitTable);
  return [title(chooser), layoutCards(layout), period, healthCard(store, health), card('History', history)];
}

function layoutCards(layout) {
  const names = (list) => list.join(', ') || 'none';
  return [
    card(null, facts({
      Size: bytes(layout.totalBytes),
      Files: count(layout.numFiles),
      Rows: count(layout.numRows),
      'Small files': count(layout.smallFiles),
      'Hidden rows': count(layout.hiddenRows),
      Version: count(layout.version),
    }, 'large')),
    card(null, facts({
      'Partitioned by': names(layout.partitionColumns),
      'Z-ordered by': names(layout.zorderColumns),
      'Clustered by': names(layout.clusteringColumns),
      'Last write': when(layout.lastWriteAt),
      'Last OPTIMIZE': when(layout.lastOptimizeAt),
      'Last VACUUM': when(layout.lastVacuumAt),
    })),
  ];
}

function commitTable(commits) {
  return table(commits, [
    ['Version', (commit) => count(commit.version)],
    ['When', (commit) => when(commit.timestamp)],
    ['Operation', (commit) => commit.operation],
    ['User', (commit) => commit.user],
    ['Rows written', (commit) => count(commit.rowsWritten), 'number'],
    ['Rows deleted', (commit) => count(commit.rowsDeleted), 'number'],
    ['Files added', (commit) => count(commit.filesAdded), 'number'],
    ['Removed', (commit) => count(commit.filesRemoved), 'number'],
    ['Predicate', (commit) => (commit.predicate === '[]' ? null : commit.predicate), 'prose'],
  ]);
}
