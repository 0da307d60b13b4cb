// How pages speak of following: a pair's lag, and the pace of its syncs.

import { muted } from '../ui/dom.js';
import { text } from '../ui/fields.js';
import { duration } from '../ui/format.js';

export const lagMillis = ({ lagSeconds }) => (lagSeconds == null ? null : Math.round(lagSeconds * 1000));

export function lag(pair) {
  if (pair.lagSeconds == null) return muted(pair.followed ? 'unknown' : 'not followed');
  return pair.lagSeconds === 0 ? 'level' : duration(lagMillis(pair));
}

export const LAG_COLUMN = ['Lag', lag, { kind: 'number', sort: '-lagSeconds' }];

export const minIntervalField = (schedule) => text(schedule, 'minInterval', 'Minimum interval', {
  hint: 'The least time between two jobs on a table, such as 30s. Default: 5m with Rewrite, and none with Positions or Vectors.',
});
