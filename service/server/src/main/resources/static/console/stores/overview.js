import { path } from '../address.js';
import { card, columns, empty, facts, link, muted, stack } from '../ui/dom.js';
import { bytes, compact, count, duration } from '../ui/format.js';
import { figure, table } from '../ui/table.js';
import { findingsOf } from './findings.js';
import { VERSION_COLUMN, ask, tableLink } from './insights.js';
import { byPeriod, charts } from './period.js';

const TOP = 5;

export function overview(store) {
  const read = (query) => Promise.all([
    ask(store, 'health', { limit: TOP }),
    ask(store, 'activity', { ...query, limit: TOP }),
    ask(store, 'growth', { ...query, limit: TOP }),
    ask(store, 'writers', { from: query.from, limit: TOP }),
  ]);
  return byPeriod(store, read, ([health, activity, growth, writers], times) => {
    if (health.tablesChecked === 0) {
      return card(null, empty('No current table', 'A refresh reads the logs of the store’s sources. Tables and Audit keep those that are gone.'));
    }
    const now = growth.total.at(-1);
    return [
      card(null, facts({
        Tables: count(health.tablesChecked),
        Size: bytes(now?.totalBytes),
        Files: count(now?.numFiles),
        'Commits in the period': count(activity.periods.reduce((sum, { commits }) => sum + commits, 0)),
        'Tables with findings': count(health.tablesWithFindings),
      }, 'large')),
      charts(times, activity, growth.total, growth.databases.map(({ database, points }) => ({ label: database, points }))),
      card('Findings', stack(
        findingsOf(store, health),
        health.next && link(path`stores/${store}/findings`, `All ${count(health.tablesWithFindings)} tables with findings`))),
      rankings(store, activity, writers),
    ];
  });
}

function rankings(store, activity, writers) {
  const named = (title, field) => [title, (item) => item[field] ?? 'not recorded'];
  const linked = ['Table', (item) => tableLink(store, item)];
  const sums = [figure('Commits', 'commits'), figure('Rows written', 'rowsWritten', compact), figure('Bytes', 'bytesWritten', bytes)];
  const write = [linked, VERSION_COLUMN, named('Operation', 'operation'), figure('Bytes', 'bytesWritten', bytes), figure('Took', 'durationMs', duration)];
  const ranking = (title, items, columnList) => card(title, items.length ? table(items, columnList) : muted('None in this period.'));
  return columns(
    ranking('Busiest tables', activity.tables, [linked, ...sums]),
    ranking('Busiest databases', activity.databases, [named('Database', 'database'), ...sums]),
    ranking('Operations', activity.operations, [named('Operation', 'operation'), ...sums]),
    ranking('Users', writers.users, [named('User', 'name'), ...sums]),
    ranking('Writing engines', writers.engines, [named('Engine', 'name'), ...sums]),
    ranking('Clusters', writers.clusters, [named('Cluster', 'name'), ...sums]),
    ranking('Slowest writes', activity.slowestWrites, write),
    ranking('Largest writes', activity.largestWrites, write));
}
