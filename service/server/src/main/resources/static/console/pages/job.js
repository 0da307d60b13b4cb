import { get, path, post } from '../api.js';
import { badge, button, card, facts, h, heading, note, row, stack, table, tone } from '../dom.js';
import { bytes, count, duration, took, when } from '../format.js';
import { live, paged } from '../live.js';
import { jobLink, outcome, typeName } from './jobs.js';

const LOG_PAGE = 1000;
const status = ['Status', (result) => badge(result.status)];
const message = ['Note', (result) => result.message, 'prose'];
const cowTable = ({ catalog, cowCatalog, cowSchema, cowTable: name }) =>
  (name && cowCatalog && cowCatalog !== catalog ? `${cowCatalog}.${cowSchema}.${name}` : name);

const RESULTS = {
  conversion: [
    ['Source', (result) => `${result.catalog}.${result.schema}.${result.morTable ?? '*'}`],
    status,
    ['CoW table', cowTable],
    ['Rows', (result) => count(result.rowCount), 'number'],
    ['Files reused', (result) => count(result.filesReused), 'number'],
    ['Rewritten', (result) => count(result.filesRewritten), 'number'],
    ['Written', (result) => bytes(result.bytesWritten), 'number'],
    ['Retained', (result) => bytes(result.retainedBytes), 'number'],
    ['Deletes', (result) => result.deletes],
    ['Took', (result) => duration(result.durationMs), 'number'],
    message,
  ],
  'oms-table': [
    ['Delta table', (result) => result.qualifiedName ?? result.path, 'prose'],
    status,
    ['Version', (result) => count(result.version), 'number'],
    ['Ingested', (result) => count(result.commitsIngested), 'number'],
    ['Processed', (result) => count(result.commitsProcessed), 'number'],
    message,
  ],
  'oms-source': [['Source', (result) => result.source, 'prose'], status, ['Tables', (result) => count(result.tables), 'number'], message],
  'oms-stream': [['Stream', (result) => `${result.number}. ${result.wildCardPath}`, 'prose'], status, message],
  'oms-store': [['Store', (result) => result.location, 'prose'], status, ['Tables made', (result) => result.tablesCreated.join(', ') || null, 'prose']],
  check: [['Check', (result) => result.item], status, message],
};

export async function jobPage(id) {
  const route = path`jobs/${id}`;
  const summary = await live(() => get(route), (job) => overview(job, route, () => summary.reload()), (job) => job.finishedAt);
  const results = await paged((cursor) => get(`${route}/results`, { cursor, limit: 50 }), resultTables);
  return [summary, card('Results', results), card('Log', await log(route))];
}

function overview(job, route, reload) {
  const { done, total } = job.progress;
  const rerun = async () => {
    location.hash = `#/jobs/${(await post(`${route}/rerun`)).id}`;
  };
  return [
    heading(typeName(job.type), job.id,
      !job.finishedAt && button('Cancel', () => post(`${route}/cancel`).then(reload)),
      ['FAILED', 'CANCELLED'].includes(job.state) && button('Retry what is left', rerun, 'primary')),
    job.error && note('bad', job.error.message),
    job.warnings.map((warning) => note('warn', warning)),
    card(null, stack(
      h('div.row.spread', { id: 'state' },
        row(badge(job.state), h('span.muted', {}, outcome(job.progress))),
        total !== null && h('span.muted', {}, `${count(done)} of ${count(total)}`)),
      h(`progress.${tone(job.state)}`, { max: total || 1, value: job.state === 'SUCCEEDED' ? total || 1 : done, ariaLabel: 'Progress' }),
      facts({
        Engine: job.engine,
        'Submitted by': job.submittedBy,
        Submitted: when(job.createdAt),
        Took: took(job),
        ...(job.nextAttemptAt && { 'Next attempt': when(job.nextAttemptAt) }),
        ...(job.cancelledBy && { 'Cancelled by': job.cancelledBy }),
        ...(job.rerunOf && { 'Retry of': jobLink(job.rerunOf) }),
      }))),
    job.attempts.length > 0 && card('Attempts', table(job.attempts, [
      ['Attempt', (attempt) => `${attempt.number} of ${Math.max(job.maxAttempts, job.attempts.at(-1).number)}`],
      ['State', (attempt) => badge(attempt.state)],
      ['Spark application', (attempt) => attempt.sparkApplicationId],
      ...(job.attempts.some((attempt) => attempt.clusterStatus) ? [
        ['On the cluster', (attempt) => [attempt.clusterId, attempt.clusterStatus?.split('\n')[0]].filter(Boolean).join(': '), 'prose'],
      ] : []),
      ['Started', (attempt) => when(attempt.startedAt)],
      ['Took', took, 'number'],
      ['Error', (attempt) => attempt.error?.message, 'prose'],
    ])),
  ];
}

function resultTables(results) {
  if (!results.length) return h('div.muted', {}, 'None so far. Each table shows here as it ends.');
  return Object.entries(RESULTS).map(([kind, columns]) => {
    const ofKind = results.filter((result) => result.kind === kind);
    return ofKind.length > 0 && table(ofKind, columns);
  });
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
