// The page of one Delta table. A table that is gone has no layout, and keeps its history.

import { path } from '../address.js';
import { get } from '../api.js';
import { may } from '../caller.js';
import { startJob } from '../jobs/names.js';
import { badge, card, confirming, facts, heading, note, stack } from '../ui/dom.js';
import { bytes, count, when } from '../ui/format.js';
import { live, loading } from '../ui/live.js';
import { plainly } from '../ui/wording.js';
import { audit } from './audit.js';
import { findingsOf } from './findings.js';
import { ask, perRefresh, remade, views } from './insights.js';
import { byPeriod, charts } from './period.js';
import { schemaChanges } from './schema-changes.js';
import { storeLink } from './stores.js';
import { condition } from './tables.js';

export async function tablePage(store, puid, view) {
  const route = path`oms/stores/${store}/tables/${puid}`;
  const summary = await live(perRefresh(store, () => get(route)), (table) => summaryOf(store, table, route));
  return [summary, views(path`stores/${store}/tables/${puid}`, view, {
    '': ['Overview', () => overview(store, puid)],
    'schema-changes': ['Schema changes', () => schemaChanges(store, puid)],
  })];
}

function summaryOf(store, table, route) {
  const name = `${table.database}.${table.table}`;
  return [
    heading(name, [storeLink({ name: store }), ` · ${table.path}`],
      may.administer() && confirming('Forget its history',
        `Remove every commit of ${name} from the store, for good? The table itself is not touched.`,
        () => startJob(`${route}/history`, undefined, 'DELETE'))),
    table.error && note(condition(table) === 'FAILING' ? 'bad' : 'warn', [condition(table) !== 'OK' && [badge(condition(table)), ' '], plainly(table.error)]),
    table.incarnation > 0 && note('idle', `It was dropped and ${remade(table.incarnation)}, or its log was replaced. The charts and the history cover the earlier table too.`),
    table.snapshotsFrom > 0 && note('idle', `actionsnapshots has every version from ${count(table.snapshotsFrom)} on. A refresh with more snapshot rows adds earlier ones.`),
  ];
}

async function overview(store, puid) {
  const about = (questions, query) => Promise.all(questions.map((question) => ask(store, question, { table: puid, ...query })));
  const state = await live(perRefresh(store, () => about(['layout', 'health'])),
    ([{ items: [layout] }, health]) => layout && [layoutCards(layout), card('Findings', stack(findingsOf(store, health)))]);
  const period = await byPeriod(store, (query) => about(['activity', 'growth'], query),
    ([activity, { total }], times) => charts(times, activity, total, [{ label: 'Total', points: total }]));
  return [state, period, loading(() => audit(store, puid))];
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
      'Not vacuumed': bytes(layout.removedBytes),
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
