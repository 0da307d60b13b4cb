// The fields of a pair's options, for a new conversion and for an edit.

import { choice, names, number, resettableNames, text, tick } from '../ui/fields.js';

export const METHODS = [
  ['MIRROR', 'Mirror: keep a copy of every file'],
  ['REGISTER', 'Register: share the source’s files'],
  ['CDC', 'CDC (deprecated): merge by key'],
];

export const DELETES = [
  ['REWRITE', 'Rewrite: for any reader'],
  ['POSITIONS', 'Positions: for readers of format 2'],
  ['VECTORS', 'Vectors: for readers of format 3'],
];

export const deletesField = (job, choices) => choice(job, 'deletes', 'Deletes', choices, { hint: 'How deleted rows are left out. Vectors cannot be undone.' });

export const freshnessField = (job) =>
  text(job, 'freshness', 'Freshness', { hint: 'Stale with no good sync for this long, such as 2h; if followed, when this far behind.' });

export const shownFields = (job) => [
  resettableNames(job, 'excludeColumns', 'Leave out columns', { hint: 'With commas; a struct’s field is dotted. Mirror only.' }),
  resettableNames(job, 'columns', 'Or only these columns', { hint: 'A column that the source gets later stays out.' }),
  text(job, 'branch', 'Source branch', { hint: 'Default: main.' }),
  resettableNames(job, 'tags', 'Source tags to copy', { hint: 'With commas. They may hold * and ?, as in eod_*.' }),
];

export const historyFields = (job) => [
  text(job, 'retain', 'Keep old snapshots for', { hint: 'Default: 24h, within 10 times the table’s size and 500 snapshots.' }),
  number(job, 'retainCount', 'Most old snapshots'),
];

export const rewriteAboveField = (job) =>
  number(job, 'rewriteAbove', 'Rewrite above', { hint: 'With Positions or Vectors, the share of deleted rows at which a file is rewritten. Default: 0.3.' });

export const primaryKeyField = (entry) => names(entry, 'primaryKey', 'Primary key', { hint: 'Columns, with commas. Default: the identifier fields.' });
export const verifyField = (job) => tick(job, 'verify', 'Verify rows before publishing');
export const compactSourceField = (job) => tick(job, 'compactSource', 'Compact the source too, with the rewritten files');
