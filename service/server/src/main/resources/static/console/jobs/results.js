import { may } from '../caller.js';
import { shortTarget, source } from '../conversions/names.js';
import { convertAllButton, surveyColumns, withPairs } from '../conversions/survey.js';
import { SYNC_COLUMNS } from '../conversions/sync-columns.js';
import { badge, card, muted, row } from '../ui/dom.js';
import { choice, search } from '../ui/fields.js';
import { bytes } from '../ui/format.js';
import { list } from '../ui/list.js';
import { figure, table } from '../ui/table.js';
import { ERASURE_COLUMNS, UPKEEP_COLUMNS, beforeAndAfter, erasureNotes } from '../upkeep/results.js';

const status = ['Status', (result) => badge(result.status), { sort: 'status' }];
const message = ['Note', (result) => result.message, { kind: 'prose' }];

const COLUMNS = {
  conversion: () => [
    ['Source', source, { sort: 'name' }],
    status,
    ['CoW table', shortTarget],
    ...SYNC_COLUMNS,
    message,
  ],
  survey: surveyColumns,
  upkeep: () => UPKEEP_COLUMNS,
  erasure: () => ERASURE_COLUMNS,
  'oms-table': () => [
    ['Delta table', (result) => [result.qualifiedName && `${result.qualifiedName}: `, result.path], { sort: 'name' }],
    status,
    figure('Version', 'version'),
    figure('Ingested', 'commitsIngested'),
    figure('Processed', 'commitsProcessed'),
    message,
  ],
  'oms-upkeep': () => [
    ['Rank', (result) => result.rank, { sort: 'rank' }],
    ['Delta table', (result) => result.table, { sort: 'name' }],
    status,
    ['Operations', (result) => result.operations.join(', ') || null],
    beforeAndAfter('Files', 'files'),
    beforeAndAfter('Size', 'bytes', bytes),
    figure('Rewritten', 'bytesRewritten', bytes),
    figure('Freed', 'bytesDeleted', bytes),
    message,
  ],
  'oms-source': () => [['Source', (result) => result.source], status, figure('Tables', 'tables'), message],
  'oms-stream': () => [['Stream', (result) => `${result.number}. ${result.wildCardPath}`], status, message],
  'oms-store': () => [['Store', (result) => result.location], status, ['Tables made', (result) => result.tablesCreated.join(', ') || null]],
  check: () => [['Check', (result) => result.item], status, message],
};

const STATUSES = {
  CONVERSION: ['SYNCED', 'UP_TO_DATE', 'PLANNED', 'SKIPPED'],
  SURVEY: ['SURVEYED', 'SKIPPED'],
  DROP: ['DROPPED'],
  UPKEEP: ['DONE', 'UP_TO_DATE', 'DEFERRED', 'PLANNED', 'SKIPPED'],
  OMS_UPKEEP: ['DONE', 'UP_TO_DATE', 'DEFERRED', 'PLANNED', 'SKIPPED'],
  ERASURE: ['BLOCKED', 'ERASED', 'PLANNED', 'SKIPPED'],
  CHECK: ['OK'],
};
const STORE_STATUSES = ['SUCCEEDED', 'UNCHANGED', 'RUNNING', 'SKIPPED'];
const ORDERS = { SURVEY: '-dataBytes', UPKEEP: 'rank', OMS_UPKEEP: 'rank' };

/** latest() gives the job as it was last seen. */
export async function resultsCard(path, latest) {
  const { type } = latest();
  const results = await list({
    path,
    sort: ORDERS[type] ?? 'status',
    filters: (query) => [search(query), choice(query, 'status', 'Status', [['', 'Any'], 'FAILED', ...STATUSES[type] ?? STORE_STATUSES])],
    extend: async (page) => (type === 'SURVEY' ? { ...page, items: await withPairs(page.items, latest()) } : page),
    settled: () => Boolean(latest().finishedAt),
    draw: (items, order) => [
      Object.entries(COLUMNS).map(([kind, columns]) => {
        const ofKind = items.filter((result) => result.kind === kind);
        return ofKind.length > 0 && table(ofKind, columns(latest()), order);
      }),
      type === 'ERASURE' && erasureNotes(items),
      type === 'SURVEY' && latest().finishedAt && may.convert() && row(convertAllButton(path, () => results.chosen(), latest())),
    ],
    none: muted('There are none so far. Each table shows here as it ends.'),
  });
  return card('Results', results);
}
