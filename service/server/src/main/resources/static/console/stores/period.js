// The charts of a store or table, over a period that the address keeps.

import { query, remember } from '../address.js';
import { chart } from '../ui/chart.js';
import { columns, h, note, notify } from '../ui/dom.js';
import { choice } from '../ui/fields.js';
import { bytes, compact } from '../ui/format.js';
import { live } from '../ui/live.js';
import { perRefresh } from './insights.js';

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

/** A chooser of periods, and below it what draw(answers, times) makes of the answers to read(query). */
export async function byPeriod(store, read, draw) {
  const chosen = { period: Object.hasOwn(PERIODS, query().period) ? query().period : '30d' };
  const load = perRefresh(store, async (period) => {
    const { interval, seconds, count, offset = 0 } = PERIODS[period];
    const last = Math.floor((Date.now() / 1000 - offset) / seconds) * seconds + offset;
    const times = Array.from({ length: count }, (_, index) => last - (count - 1 - index) * seconds);
    return { times, answers: await read({ interval, from: new Date(times[0] * 1000).toISOString() }) };
  });
  // A period that is too long for Postgres must leave the chooser on the page.
  const content = await live(() => load(chosen.period).catch((error) => ({ failure: error.message })),
    ({ answers, times, failure }) => (failure ? note('bad', failure) : draw(answers, times)));
  const chooser = h('div.filters', {
    async onchange({ target }) {
      chosen.period = target.value;
      remember(chosen);
      content.ariaBusy = 'true';
      await content.reload().catch(notify);
      content.ariaBusy = null;
    },
  }, choice(chosen, 'period', 'Period', Object.entries(PERIODS).map(([period, { label }]) => [period, label])));
  return [chooser, content];
}

const byTime = (points) => new Map(points.map((point) => [Date.parse(point.start) / 1000, point]));

/** The total is drawn as a stack of these parts, each {label, points}, and of what they leave of it. */
export function charts(times, activity, total, parts) {
  const periods = byTime(activity.periods);
  const amounts = (label, field) => [{ label, values: times.map((time) => (periods.has(time) ? periods.get(time)[field] : 0)) }];
  const held = (points, field) => {
    const known = byTime(points);
    let level = null;
    return times.map((time) => (level = known.get(time)?.[field] ?? level));
  };
  const levels = (field) => {
    const named = parts.map(({ label, points }) => ({ label, values: held(points, field) }));
    const others = held(total, field).map((all, at) => all && named.reduce((rest, { values }) => rest - values[at], all));
    return others.some(Boolean) ? [...named, { label: 'others', values: others }] : named;
  };
  return columns(
    chart(`Commits per ${activity.interval}`, times, amounts('Commits', 'commits'), { format: compact, shape: 'bars' }),
    chart(`Rows written per ${activity.interval}`, times, amounts('Rows', 'rowsWritten'), { format: compact, shape: 'bars' }),
    chart('Size', times, levels('totalBytes'), { format: bytes, shape: 'steps' }),
    chart('Files', times, levels('numFiles'), { format: compact, shape: 'steps' }));
}
