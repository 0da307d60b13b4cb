import { path, withQuery } from '../address.js';
import { get } from '../api.js';
import { shortTarget, source, target } from '../conversions/names.js';
import { convertAllButton, surveyColumns, withPairs } from '../conversions/survey.js';
import { SYNC_COLUMNS } from '../conversions/sync-columns.js';
import { badge, card, h, link, muted, row } from '../ui/dom.js';
import { choice, search } from '../ui/fields.js';
import { bytes } from '../ui/format.js';
import { list } from '../ui/list.js';
import { figure, said, table } from '../ui/table.js';
import { plainly } from '../ui/wording.js';
import { ERASURE_COLUMNS, UPKEEP_COLUMNS, beforeAndAfter, erasureNotes } from '../upkeep/results.js';

const status = ['Status', (result) => badge(result.status), { sort: 'status' }];
const message = said('Note', 'message', 'prose');
const why = ['Why', (result) => plainly(result.message ?? result.reason)];
const failed = (result) => result.status === 'FAILED';

function pairOf(result, { engine }) {
  const { catalog, schema, morTable, cowCatalog, cowSchema, cowTable } = result;
  if (!morTable || !['SYNCED', 'UP_TO_DATE', 'FAILED'].includes(result.status)) return source(result);
  const cow = target({ cowCatalog: cowCatalog ?? catalog, cowSchema, cowTable });
  return link(withQuery('conversions/find', { engine, catalog, schema, morTable, cowTable: cow }), source(result));
}

function deltaTable({ puid, qualifiedName, path: folder }, { worksOn }) {
  const name = [qualifiedName && `${qualifiedName}: `, folder];
  const [, store] = worksOn[0]?.match(/^store:(.*)/) ?? [];
  return store && puid ? link(path`stores/${store}/tables/${puid}`, name) : name;
}

/** For each kind of result. The first column names it. */
const COLUMNS = {
  conversion: (job) => [
    ['Source', (result) => pairOf(result, job), { sort: 'name' }],
    status,
    ['CoW table', shortTarget],
    ...SYNC_COLUMNS,
    message,
  ],
  survey: surveyColumns,
  upkeep: () => UPKEEP_COLUMNS,
  erasure: () => ERASURE_COLUMNS,
  'oms-table': (job) => [
    ['Delta table', (result) => deltaTable(result, job), { sort: 'name' }],
    status,
    figure('Version', 'version'),
    figure('Ingested', 'commitsIngested'),
    figure('Processed', 'commitsProcessed'),
    message,
  ],
  'oms-upkeep': () => [
    ['Delta table', (result) => result.table, { sort: 'name' }],
    status,
    ['Rank', (result) => result.rank, { sort: 'rank' }],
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
const ORDERS = { SURVEY: 'status,-dataBytes', UPKEEP: 'status,rank', OMS_UPKEEP: 'status,rank' };
const PAGE = 50;

/** What a job's error says that the first page of its results does not. */
export async function errorBeyondResults({ id, error, progress }) {
  if (!error || !(progress.counts.FAILED || progress.counts.BLOCKED)) return error?.message;
  const { items } = await get(path`jobs/${id}/results`, { sort: 'status', limit: PAGE });
  const told = items.filter(({ status: state }) => ['FAILED', 'BLOCKED'].includes(state)).map((result) => result.message ?? result.reason).filter(Boolean);
  return told.reduce((rest, text) => rest.replace(text, ''), error.message).trim() || null;
}

/** A failure has no figures, so the failures get a table with room for their reasons, above the others. */
function tables(results, job, order) {
  const each = (wanted, draw) => Object.entries(COLUMNS).map(([kind, columns]) => {
    const ofKind = results.filter((result) => result.kind === kind && wanted(result));
    return ofKind.length > 0 && draw(ofKind, columns(job));
  });
  return [
    each(failed, (items, [name]) => h('div.failures', {}, table(items, [name, status, why], order))),
    each((result) => !failed(result), (items, columns) => table(items, columns, order)),
  ];
}

/** latest() gives the job as it was last seen. */
export async function resultsCard(route, latest) {
  const { type } = latest();
  const results = await list({
    path: route,
    size: PAGE,
    sort: ORDERS[type] ?? 'status',
    filters: (query) => [search(query), choice(query, 'status', 'Status', [['', 'Any'], 'FAILED', ...STATUSES[type] ?? STORE_STATUSES])],
    extend: async (page) => (type === 'SURVEY' ? { ...page, items: await withPairs(page.items, latest()) } : page),
    settled: () => Boolean(latest().finishedAt),
    draw: (items, order, page) => [
      tables(items, latest(), order),
      type === 'ERASURE' && erasureNotes(items),
      type === 'SURVEY' && row(convertAllButton(route, () => results.chosen(), latest(), page)),
    ],
    none: () => muted(latest().finishedAt ? 'It ended with no results.' : 'There are none so far. Each table shows here as it ends.'),
  });
  return card('Results', results);
}
