// The charts of a store or table, over a period that the address keeps.

import { query, remember } from '../address.js';
import { chart } from '../ui/chart.js';
import { columns, fill, h, stack } from '../ui/dom.js';
import { choice } from '../ui/fields.js';
import { bytes, compact } from '../ui/format.js';
import { loading } from '../ui/live.js';

const HOUR = 3600;
const DAY = 24 * HOUR;
const PERIODS = {
  '24h': { label: 'Last 24 hours', interval: 'hour', seconds: HOUR, count: 24 },
  '30d': { label: 'Last 30 days', interval: 'day', seconds: DAY, count: 30 },
  '90d': { label: 'Last 90 days', interval: 'day', seconds: DAY, count: 90 },
  '1y': { label: 'Last year', interval: 'day', seconds: DAY, count: 365 },
  // Weeks start on Monday, and 1970 began on a Thursday.
  '10y': { label: 'Last 10 years', interval: 'week', seconds: 7 * DAY, count: 522, offset: 4 * DAY },
};

/** A chooser of periods, and below it what draw(query, times) makes of the chosen one. */
export function byPeriod(draw) {
  const chosen = { period: Object.hasOwn(PERIODS, query().period) ? query().period : '30d' };
  const content = (period) => loading(() => {
    const { interval, seconds, count, offset = 0 } = PERIODS[period];
    const last = Math.floor((Date.now() / 1000 - offset) / seconds) * seconds + offset;
    const times = Array.from({ length: count }, (_, index) => last - (count - 1 - index) * seconds);
    return draw({ interval, from: new Date(times[0] * 1000).toISOString() }, times);
  });
  const element = stack(content(chosen.period));
  const chooser = h('div.filters', {
    onchange({ target }) {
      remember({ period: target.value });
      fill(element, content(target.value));
    },
  }, choice(chosen, 'period', 'Period', Object.entries(PERIODS).map(([period, { label }]) => [period, label])));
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
    chart(`Commits per ${activity.interval}`, times, amounts('Commits', 'commits'), { format: compact, shape: 'bars' }),
    chart(`Rows written per ${activity.interval}`, times, amounts('Rows', 'rowsWritten'), { format: compact, shape: 'bars' }),
    chart('Size', times, levels('totalBytes'), { format: bytes, shape: 'steps' }),
    chart('Files', times, levels('numFiles'), { format: compact, shape: 'steps' }));
}
