// The parts that a store's page and a table's page share.

import { get, path } from '../api.js';
import { chart } from '../chart.js';
import { badge, card, columns, fill, h, link, notify, stack } from '../dom.js';
import { select } from '../form.js';
import { bytes, compact } from '../format.js';

const HOUR = 3600;
const DAY = 24 * HOUR;
const PERIODS = {
  'Last 30 days': { interval: 'day', seconds: DAY, count: 30 },
  'Last 24 hours': { interval: 'hour', seconds: HOUR, count: 24 },
  'Last 90 days': { interval: 'day', seconds: DAY, count: 90 },
  'Last year': { interval: 'day', seconds: DAY, count: 365 },
  // Weeks start on Monday, and 1970 began on a Thursday.
  'Last 10 years': { interval: 'week', seconds: 7 * DAY, count: 522, offset: 4 * DAY },
};

export const ask = (store, question, query) => get(path`oms/stores/${store}/insights/${question}`, query);
export const tableLink = (store, { puid, database, table }) => link(path`stores/${store}/tables/${puid}`, `${database}.${table}`);

/** Returns a chooser of periods, and an element with what draw() makes of the chosen one. */
export async function byPeriod(draw) {
  const element = stack();
  const show = async () => {
    const chosen = chooser.value;
    const { interval, seconds, count, offset = 0 } = PERIODS[chosen];
    const last = Math.floor((Date.now() / 1000 - offset) / seconds) * seconds + offset;
    const times = Array.from({ length: count }, (_, index) => last - (count - 1 - index) * seconds);
    const content = await draw({ interval, from: new Date(times[0] * 1000).toISOString() }, times);
    if (chosen === chooser.value) fill(element, content);
  };
  const chooser = select('period', Object.keys(PERIODS).map((name) => [name, name]), {
    ariaLabel: 'Period',
    onchange: () => show().catch(notify),
  });
  await show();
  return [chooser, element];
}

/** Each of the growing series is {label, points}. */
export function charts(times, activity, growing) {
  const byTime = (points) => new Map(points.map((point) => [Date.parse(point.start) / 1000, point]));
  const periods = byTime(activity.periods);
  const amounts = (label, field) => [{ label, values: times.map((time) => (periods.has(time) ? periods.get(time)[field] : 0)) }];
  const levels = (field) => growing.map(({ label, points }) => {
    const known = byTime(points);
    let level = null;
    return { label, values: times.map((time) => (level = known.get(time)?.[field] ?? level)) };
  });
  return columns(
    chart(`Commits per ${activity.interval}`, times, amounts('Commits', 'commits'), { format: compact, bars: true }),
    chart(`Rows written per ${activity.interval}`, times, amounts('Rows', 'rowsWritten'), { format: compact, bars: true }),
    chart('Size', times, levels('totalBytes'), { format: bytes }),
    chart('Files', times, levels('numFiles'), { format: compact }));
}

export function healthCard(store, health) {
  const more = health.tablesWithFindings - health.items.length;
  return card('Health',
    health.notRefreshed && h('div.finding', {}, health.notRefreshed),
    health.items.length === 0 && h('div.muted', {}, 'Nothing to mend: no small files, hidden rows, removed files or unusual silence.'),
    health.items.map((table) => h('div.finding', {},
      tableLink(store, table),
      table.findings.map(({ kind, reason, sql }) => [h('div', {}, badge(kind), ' ', reason), h('pre', {}, sql)]))),
    more > 0 && h('div.finding.muted', {}, `${more} more tables have findings.`));
}
